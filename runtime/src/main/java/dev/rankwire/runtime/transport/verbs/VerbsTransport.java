package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.verbs.connection.ConnectionSetups;
import dev.rankwire.runtime.transport.verbs.connection.LinkEvent;
import dev.rankwire.runtime.transport.verbs.eager.DatagramChannel;
import dev.rankwire.runtime.transport.verbs.ibv.CompletionWait;
import dev.rankwire.runtime.transport.verbs.rail.CloseStack;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import dev.rankwire.runtime.transport.verbs.rail.ReceiveHandler;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The transport over RoCE and InfiniBand: the loop that drives every rail and link. */
public final class VerbsTransport implements Transport {
  public static final String NAME = "verbs";

  /** Neither a ring nor a timer can wake a sleeper, so a rank that has any only naps. */
  private static final long NAP_NANOS = 250_000;

  private static final int POLLS_PER_CLOCK_READING = 256;
  private static final long UPKEEP_NANOS = Duration.ofMillis(200).toNanos();

  /** How long closing waits for the devices to deliver what they have accepted. */
  private static final long LINGER_NANOS = Duration.ofSeconds(5).toNanos();

  private final Bootstrap bootstrap;
  private final CloseStack resources = new CloseStack();
  private @Nullable VerbsLink[] links;
  private final Rail[] rails;
  private final SharedLinkState board;
  private final CompletionWait wait;
  private final ConnectionSetups sessions;
  private int pollsUntilClock;
  private long upkeepAt = System.nanoTime();

  public VerbsTransport(TransportContext context) {
    bootstrap = context.bootstrap();
    links = new VerbsLink[bootstrap.size()];
    Rails opened = resources.add(Rails.open(context.registry(), new Sorter()));
    try {
      rails = opened.all().toArray(new Rail[0]);
      board = new SharedLinkState(context, opened);
      resources.add(board.cache);
      resources.add(board.packets);
      resources.add(board.partialFrames);
      wait =
          resources.add(
              new CompletionWait(opened.all().stream().map(r -> r.completions.queue).toList()));
      sessions = new ConnectionSetups(context, opened, wait::wake);
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  /** Each rank tries its counterpart in the next pod, so all of them together try a full circle. */
  @Override
  public void verify() {
    int rank = bootstrap.rank();
    int size = bootstrap.size();
    int ranksInPod = 0;
    for (int other = 0; other < size; other++) {
      ranksInPod += bootstrap.podOf(other) == bootstrap.podOf(rank) ? 1 : 0;
    }
    if (size > 1) {
      sessions.connectAndWait((rank + (ranksInPod == size ? 1 : ranksInPod)) % size);
    }
  }

  @Override
  public String address() {
    return sessions.address();
  }

  @Override
  public Link link(int peer) {
    if (peer >= links.length || links[peer] == null) {
      sessions.connect(peer);
    }
    return linkTo(peer);
  }

  @Override
  public boolean poll() {
    boolean worked = handleCompletions();
    worked |= progressActiveLinks();
    if (--pollsUntilClock < 0) {
      keepUp();
    }
    if (!board.failing.isEmpty()) {
      finishFailures();
      return true;
    }
    return worked;
  }

  @Override
  public void await(long nanos) {
    if (board.failing.isEmpty()) {
      wait.await(board.active.isEmpty() ? nanos : Math.min(nanos, NAP_NANOS));
    }
    pollsUntilClock = 0;
  }

  @Override
  public void close() {
    if (board.isClosing()) {
      return;
    }
    board.beginClosing();
    linger();
    sessions.close();
    takeEvents();
    allLinks().forEach(VerbsLink::close);
    resources.close();
  }

  private VerbsLink linkTo(int peer) {
    if (peer >= links.length) {
      links = Arrays.copyOf(links, Math.max(peer + 1, links.length * 2));
    }
    VerbsLink link = links[peer];
    if (link == null) {
      link = new VerbsLink(peer, board, sessions);
      links[peer] = link;
    }
    return link;
  }

  private Stream<VerbsLink> allLinks() {
    return Arrays.stream(links).filter(Objects::nonNull);
  }

  /**
   * A session queues its lanes before it lets the peer send. So taking events between fetching and
   * dispatching means that no frame finds its link unprepared.
   */
  private boolean handleCompletions() {
    for (Rail rail : rails) {
      rail.completions.fetch();
    }
    boolean worked = takeEvents();
    for (Rail rail : rails) {
      worked |= rail.completions.dispatch();
    }
    return worked;
  }

  private boolean takeEvents() {
    boolean any = false;
    for (LinkEvent event = sessions.poll(); event != null; event = sessions.poll()) {
      linkTo(event.peer()).onEvent(event);
      any = true;
    }
    return any;
  }

  private boolean progressActiveLinks() {
    List<VerbsLink> active = board.active;
    boolean worked = false;
    // Backwards, so that the last link can fill a gap, and links that the sink adds wait a turn.
    for (int i = active.size() - 1; i >= 0; i--) {
      VerbsLink link = active.get(i);
      worked |= link.progress();
      if (link.deactivateIfIdle()) {
        active.set(i, active.getLast());
        active.removeLast();
      }
    }
    return worked;
  }

  /** These links have stopped, so emptying the queues once delivers their last frames. */
  private void finishFailures() {
    int stopped = board.failing.size();
    int batches = Arrays.stream(rails).mapToInt(r -> r.completions.batchesToEmpty()).sum();
    while (batches > 0 && handleCompletions()) {
      batches--;
    }
    for (; stopped > 0; stopped--) {
      board.failing.remove().finishFailing();
    }
  }

  private void keepUp() {
    pollsUntilClock = POLLS_PER_CLOCK_READING;
    long now = System.nanoTime();
    if (now - upkeepAt < 0) {
      return;
    }
    upkeepAt = now + UPKEEP_NANOS;
    board.cache.sweep();
    for (Rail rail : rails) {
      String cause = rail.checkFailure();
      if (cause != null) {
        allLinks().forEach(link -> link.failIfOn(rail, cause));
      }
    }
  }

  private void linger() {
    long deadline = System.nanoTime() + LINGER_NANOS;
    while (allLinks().filter(link -> !link.settle()).count() > 0
        && System.nanoTime() - deadline < 0) {
      if (!handleCompletions()) {
        wait.await(UPKEEP_NANOS);
      }
    }
  }

  /** Finds the link that each arrival belongs to. */
  private final class Sorter implements ReceiveHandler {
    @Override
    public void onFrame(long address, int bytes) {
      VerbsLink link = bytes < FrameLayout.PAYLOAD ? null : sender(address + FrameLayout.SOURCE);
      if (link != null) {
        link.onFrame(address, bytes);
      }
    }

    @Override
    public void onDatagram(long address, int bytes) {
      VerbsLink link =
          bytes < DatagramChannel.HEADER_BYTES ? null : sender(address + DatagramChannel.SOURCE);
      if (link != null) {
        link.onDatagram(address, bytes);
      }
    }

    private @Nullable VerbsLink sender(long field) {
      int rank = NativeMemory.getInt(field);
      return rank >= 0 && rank < links.length ? links[rank] : null;
    }
  }
}

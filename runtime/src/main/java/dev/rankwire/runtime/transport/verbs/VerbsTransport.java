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

  /**
   * Neither a fast-path ring nor a timer wakes a sleeping rank, so with either it sleeps briefly.
   */
  private static final long SHORT_SLEEP_NANOS = 250_000;

  private static final int POLLS_PER_CLOCK_READING = 256;
  private static final long CHECK_PERIOD_NANOS = Duration.ofMillis(200).toNanos();

  /** How long closing waits for the devices to deliver what they have accepted. */
  private static final long LINGER_NANOS = Duration.ofSeconds(5).toNanos();

  private final Bootstrap bootstrap;
  private final CloseStack resources = new CloseStack();
  private @Nullable VerbsLink[] links;
  private final Rail[] rails;
  private final SharedLinkState shared;
  private final CompletionWait wait;
  private final ConnectionSetups setups;
  private int pollsUntilClock;
  private long nextCheckAt = System.nanoTime();

  /** For a rank that opens the transport by itself, to reach other process groups. */
  public VerbsTransport(TransportContext context) {
    this(context, false);
  }

  private VerbsTransport(TransportContext context, boolean collective) {
    bootstrap = context.bootstrap();
    links = new VerbsLink[bootstrap.size()];
    Rails opened = resources.add(Rails.open(context.registry(), new Demultiplexer()));
    try {
      rails = opened.all().toArray(new Rail[0]);
      shared = new SharedLinkState(context, opened);
      resources.add(shared.cache);
      resources.add(shared.eager);
      wait =
          resources.add(
              new CompletionWait(opened.all().stream().map(r -> r.completions.queue).toList()));
      setups = new ConnectionSetups(NAME, context, opened, wait::wake, collective);
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  /** Every rank of the group calls this, and after a fence, {@link #verify} or {@link #close}. */
  public static VerbsTransport forOwnGroup(TransportContext context) {
    return new VerbsTransport(context, true);
  }

  @Override
  public String name() {
    return NAME;
  }

  /**
   * Each rank connects to its counterpart in the next pod, so together they test a ring of all
   * pods.
   */
  @Override
  public void verify() {
    setups.shareVerdicts();
    int rank = bootstrap.rank();
    int size = bootstrap.size();
    int ranksInPod = 0;
    for (int other = 0; other < size; other++) {
      ranksInPod += bootstrap.podOf(other) == bootstrap.podOf(rank) ? 1 : 0;
    }
    if (size > 1) {
      setups.connectAndWait((rank + (ranksInPod == size ? 1 : ranksInPod)) % size);
    }
  }

  @Override
  public String address() {
    return setups.address();
  }

  @Override
  public Link link(int peer) {
    if (peer >= links.length || links[peer] == null) {
      setups.connect(peer);
    }
    return linkTo(peer);
  }

  @Override
  public boolean poll() {
    boolean worked = handleCompletions();
    worked |= progressActiveLinks();
    if (--pollsUntilClock < 0) {
      runPeriodicChecks();
    }
    return (!shared.failing.isEmpty() && finishFailures()) || worked;
  }

  /** A poll reads memory, and makes no system call. */
  @Override
  public boolean isPolledOnEveryTurn() {
    return true;
  }

  @Override
  public void await(long nanos) {
    boolean quiet = shared.active.isEmpty() && shared.failing.isEmpty();
    wait.await(quiet ? nanos : Math.min(nanos, SHORT_SLEEP_NANOS));
    pollsUntilClock = 0;
  }

  @Override
  public void close() {
    if (shared.isClosing()) {
      return;
    }
    shared.beginClosing();
    linger();
    setups.close();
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
      link = new VerbsLink(peer, shared, setups);
      links[peer] = link;
    }
    return link;
  }

  private Stream<VerbsLink> allLinks() {
    return Arrays.stream(links).filter(Objects::nonNull);
  }

  /**
   * A connection's set-up queues its event before it lets the peer send. Events are taken between
   * fetching completions and dispatching them, so a frame always finds its link connected.
   */
  private boolean handleCompletions() {
    for (Rail rail : rails) {
      rail.doorbell.ring();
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
    for (LinkEvent event = setups.poll(); event != null; event = setups.poll()) {
      linkTo(event.peer()).onEvent(event);
      any = true;
    }
    return any;
  }

  private boolean progressActiveLinks() {
    List<VerbsLink> active = shared.active;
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

  /** Once links have stopped, emptying the queues once delivers their last frames. */
  private boolean finishFailures() {
    long now = System.nanoTime();
    checkRails();
    long stopped = shared.failing.stream().takeWhile(link -> link.hasStopped(now)).count();
    if (stopped == 0) {
      return false;
    }
    int batches = Arrays.stream(rails).mapToInt(r -> r.completions.batchesToEmpty()).sum();
    while (batches > 0 && handleCompletions()) {
      batches--;
    }
    for (; stopped > 0; stopped--) {
      shared.failing.remove().finishFailing();
    }
    return true;
  }

  private void runPeriodicChecks() {
    pollsUntilClock = POLLS_PER_CLOCK_READING;
    long now = System.nanoTime();
    if (now - nextCheckAt < 0) {
      return;
    }
    nextCheckAt = now + CHECK_PERIOD_NANOS;
    shared.cache.sweep();
    checkRails();
  }

  /** Reads the devices' events. */
  private void checkRails() {
    for (Rail rail : rails) {
      String cause = rail.checkFailure();
      if (cause != null) {
        allLinks().forEach(link -> link.failIfOn(rail, cause));
      }
    }
  }

  private void linger() {
    long deadline = System.nanoTime() + LINGER_NANOS;
    while (allLinks().filter(link -> !link.drain()).count() > 0
        && System.nanoTime() - deadline < 0) {
      if (!handleCompletions()) {
        wait.await(CHECK_PERIOD_NANOS);
      }
    }
  }

  /** Passes each frame or datagram to the link of its sender. */
  private final class Demultiplexer implements ReceiveHandler {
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

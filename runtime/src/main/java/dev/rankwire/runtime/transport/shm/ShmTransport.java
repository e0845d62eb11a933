package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.Transport;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Frames between the ranks of one pod. A peer's inbox is mapped when it is first sent to. */
public final class ShmTransport implements Transport {
  private static final String KEY_PREFIX = "rankwire-shm-1-";
  private static final long LIVENESS_PERIOD_NANOS = Duration.ofMillis(100).toNanos();

  /** A rank that only tests, or shares its waits among threads, never sleeps here. */
  private static final int IDLE_POLLS_PER_CLOCK_READING = 1024;

  private static final class Neighbour {
    /** No {@code Path}, since asking whether one exists allocates. */
    final File process;

    final long inbox;
    final InboxWriter writer;
    boolean gone;

    Neighbour(long pid, long inbox, InboxWriter writer) {
      this.process = new File("/proc", Long.toString(pid));
      this.inbox = inbox;
      this.writer = writer;
    }
  }

  private final Bootstrap bootstrap;
  private final FrameSink sink;
  private final int[] ranksInPod;
  private final Arena mappings = Arena.ofShared();
  private final Map<Integer, Neighbour> neighbours = new HashMap<>();
  private final Queue<Integer> newlyGone = new ArrayDeque<>();
  private final CmaTransfers copies;
  private final OwnInbox own;
  private final long inbox;
  private final InboxAddress ownAddress;
  private final InboxReader reader;

  /** Made once, so that a long wait allocates nothing. */
  private final BiConsumer<Integer, Neighbour> livenessCheck = this::checkLiveness;

  private long livenessCheckedAt = System.nanoTime();
  private int idlePolls;
  private @Nullable InboxWriter newestWriter;

  public ShmTransport(TransportContext context) {
    bootstrap = context.bootstrap();
    sink = context.sink();
    long singleCopyBytes = context.registry().number(Setting.SHM_SINGLE_COPY_MIN);
    ranksInPod = bootstrap.ranksInPod();
    if (ranksInPod.length > InboxLayout.MAX_SENDERS) {
      throw new TransportException(
          "shared memory serves at most " + InboxLayout.MAX_SENDERS + " ranks in a pod");
    }
    own = OwnInbox.create(mappings);
    inbox = own.memory();
    copies = new CmaTransfers(inbox, singleCopyBytes, mappings);
    reader = new InboxReader(inbox, ranksInPod, sink);
    ownAddress = own.address();
    bootstrap.put(KEY_PREFIX + bootstrap.rank(), ownAddress.format());
  }

  @Override
  public String name() {
    return "shm";
  }

  @Override
  public String address() {
    return ownAddress.format();
  }

  @Override
  public Link link(int peer) {
    Neighbour neighbour = neighbours.get(peer);
    if (neighbour == null) {
      neighbour = attach(peer);
      neighbours.put(peer, neighbour);
      newestWriter = neighbour.writer;
    }
    return neighbour.writer;
  }

  @Override
  public boolean poll() {
    if (copies.completeOne() || reader.poll() || copies.help()) {
      return true;
    }
    if (newestWriter != null) {
      newestWriter.onIdle();
    }
    if (!newlyGone.isEmpty()) {
      return reportGone();
    }
    if (++idlePolls % IDLE_POLLS_PER_CLOCK_READING == 0) {
      watchNeighbours();
    }
    return false;
  }

  /**
   * Takes the next frame past the sink, if it starts with these two words and its payload fits. It
   * looks {@code spins} more times while the inbox is empty.
   *
   * @return the payload's length, or -1 if the frame, if any, is left to a poll
   */
  public int take(long word0, long word1, Region payload, int spins) {
    for (int spin = 0; !reader.hasFrame(); spin++) {
      if (spin == spins) {
        return -1;
      }
      if (newestWriter != null) {
        newestWriter.onIdle();
      }
      if (!expectFrame()) {
        Thread.onSpinWait();
      }
    }
    return reader.take(word0, word1, payload);
  }

  /** Watches the inbox alone for a few nanoseconds, and returns whether it has a frame. */
  public boolean expectFrame() {
    return reader.expectFrame();
  }

  @Override
  public void await(long nanos) {
    reader.await(nanos);
    watchNeighbours();
  }

  /** A rank's process is known to have ended, so what it was writing will never be finished. */
  public void onDeath(int peer) {
    int sender = Arrays.binarySearch(ranksInPod, peer);
    if (sender >= 0) {
      reader.onDeath(sender);
    }
  }

  @Override
  public void close() {
    own.close();
    mappings.close();
  }

  /** A peer that has sent a frame left its address, so an answer needs nothing of the bootstrap. */
  private InboxAddress addressOf(int peer) {
    InboxAddress left =
        InboxAddress.readFrom(
            inbox + InboxLayout.senderOffset(Arrays.binarySearch(ranksInPod, peer)));
    if (left != null) {
      return left;
    }
    String published = bootstrap.get(KEY_PREFIX + peer);
    if (published == null) {
      throw new TransportException(
          "it offers no shared memory. Give every rank the same RANKWIRE_TRANSPORTS and version.");
    }
    return InboxAddress.parse(published);
  }

  private Neighbour attach(int peer) {
    InboxAddress address = addressOf(peer);
    long pid = address.pid();
    long theirs;
    try {
      theirs = MemoryFile.map(pid, address.descriptor(), InboxLayout.BYTES, false, mappings);
    } catch (IOException e) {
      throw new TransportException(
          "cannot open its shared memory: "
              + e
              + ". "
              + OpenFileLimit.adviceOr(
                  "It has ended, or it runs as another user or in another PID namespace."),
          e);
    }
    if (NativeMemory.getLongAcquire(theirs + InboxLayout.IDENTITY) != address.token()) {
      throw new TransportException("process " + pid + " is not that rank of this job any more");
    }
    int sender = Arrays.binarySearch(ranksInPod, bootstrap.rank());
    ownAddress.writeTo(theirs + InboxLayout.senderOffset(sender));
    CmaLink bulk = new CmaLink(pid, copies);
    bulk.helpAt(CooperativeCopy.of(theirs));
    return new Neighbour(
        pid, theirs, new InboxWriter(theirs, sender, ranksInPod.length == 2, bulk));
  }

  private void watchNeighbours() {
    long now = System.nanoTime();
    if (now - livenessCheckedAt >= LIVENESS_PERIOD_NANOS) {
      livenessCheckedAt = now;
      neighbours.forEach(livenessCheck);
    }
  }

  private void checkLiveness(int peer, Neighbour neighbour) {
    if (!neighbour.gone
        && (NativeMemory.getLongAcquire(neighbour.inbox + InboxLayout.IDENTITY) == 0
            || !neighbour.process.exists())) {
      neighbour.gone = true;
      newlyGone.add(peer);
    }
  }

  /** Runs only when the inbox is empty, so after each such peer's last frame. */
  private boolean reportGone() {
    while (!newlyGone.isEmpty()) {
      sink.onPeerFailed(newlyGone.remove(), "it has ended");
    }
    return true;
  }
}

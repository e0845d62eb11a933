package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * The peers of one inbox. This class notices when one ends. The subclasses decide how a peer gets
 * its sender slot, and for how long its own inbox stays mapped.
 */
abstract sealed class PeerTable permits OwnGroupPeers, RemoteGroupPeers {
  static final String ENDED = "it has ended";

  private static final long LIVENESS_PERIOD_NANOS = Duration.ofMillis(100).toNanos();

  private record Failure(int peer, String cause) {}

  private final InboxReader reader;
  private final int idlePollsPerClockReading;
  private final List<PeerInbox> watched = new ArrayList<>();
  private final Queue<Failure> failures = new ArrayDeque<>();
  private int pollsUntilClock;
  private long checkedAt = System.nanoTime();

  PeerTable(InboxReader reader, int idlePollsPerClockReading) {
    this.reader = reader;
    this.idlePollsPerClockReading = idlePollsPerClockReading;
  }

  /** See {@link ShmTransport#link}. */
  abstract Link link(int peer);

  /** See {@link ShmTransport#addPeer}. */
  void add(int peer) {}

  /** The failed peer's last frame has been delivered. */
  void release(int peer) {}

  void close() {}

  final void watch(PeerInbox inbox) {
    watched.add(inbox);
  }

  final void fail(PeerInbox inbox, String cause) {
    if (watched.remove(inbox)) {
      failures.add(new Failure(inbox.peer, cause));
      pollsUntilClock = 0;
    }
  }

  /**
   * For a poll that has found the inbox empty, and so has delivered the last frame of each peer
   * that had failed before it. Returns whether it reported a failure.
   */
  final boolean onIdlePoll(FrameSink sink) {
    return --pollsUntilClock < 0 && reportOrCheck(sink);
  }

  @CompilationRoot
  private boolean reportOrCheck(FrameSink sink) {
    Failure failure = failures.poll();
    if (failure == null) {
      checkLiveness();
      return false;
    }
    release(failure.peer);
    sink.onPeerFailed(failure.peer, failure.cause);
    return true;
  }

  /** Allocates nothing while all peers live, however long the rank waits. */
  final void checkLiveness() {
    pollsUntilClock = failures.isEmpty() ? idlePollsPerClockReading : 0;
    reader.retireQuietRings();
    long now = System.nanoTime();
    if (now - checkedAt >= LIVENESS_PERIOD_NANOS) {
      checkedAt = now;
      for (int i = watched.size() - 1; i >= 0; i--) {
        if (watched.get(i).hasEnded()) {
          fail(watched.get(i), ENDED);
        }
      }
    }
  }
}

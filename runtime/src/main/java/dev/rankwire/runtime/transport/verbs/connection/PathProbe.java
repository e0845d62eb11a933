package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.verbs.ibv.CompletionQueue;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.RailPath;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tries a path with one RDMA read of the peer's staging memory, on a queue pair and completion
 * queue of its own. So any thread can run it, and the peer's program need not take part.
 */
public final class PathProbe implements AutoCloseable {
  private static final long ACK_TIMEOUT_UNIT_NANOS = 4096;

  /** A device tries seven times, and its timer may run 1.5 times as long as it was set to. */
  private static final int TIMEOUTS_TO_WAIT = 11;

  private static final long SLACK_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long FIRST_PAUSE_NANOS = 50_000;
  private static final long LONGEST_PAUSE_NANOS = 20_000_000;

  private final RailPath path;
  private final CompletionQueue completions;
  private final QueuePair queuePair;
  private long deadline;
  private @Nullable String failure;

  public PathProbe(RailPath path) {
    Rail rail = path.rail();
    this.path = path;
    this.completions = new CompletionQueue(rail.device, 2);
    try {
      this.queuePair =
          QueuePair.reliable(rail.device, completions, null, rail.initAttributes(1, 1, false));
    } catch (VerbsException e) {
      completions.close();
      throw e;
    }
  }

  public QueuePair.Address address() {
    return queuePair.address();
  }

  /** Why the path does not work, or null while nothing says so. */
  public @Nullable String failure() {
    return failure;
  }

  public void fail(String cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  public void connect(QueuePair.Address peer) {
    try {
      queuePair.connect(peer, path.connectionAttributes());
    } catch (VerbsException e) {
      fail(e.toString());
    }
  }

  public void startRead(long toAddress, int bytes, int localKey) {
    if (failure != null) {
      return;
    }
    long timeout = ACK_TIMEOUT_UNIT_NANOS << path.connectionAttributes().ackTimeout();
    deadline = System.nanoTime() + TIMEOUTS_TO_WAIT * timeout + SLACK_NANOS;
    try (Arena arena = Arena.ofConfined()) {
      SendRequest request = new SendRequest(path.rail().device, arena);
      request.read(path.peer().stagingAddress(), path.peer().stagingKey());
      request.local(toAddress, bytes, localKey);
      request.post(queuePair, 0, true, false);
    } catch (VerbsException e) {
      fail(e.toString());
    }
  }

  /** Returns early if the thread is interrupted. */
  public void awaitRead() {
    for (long pause = FIRST_PAUSE_NANOS; failure == null; ) {
      // The clock is read first, so that a pause of this JVM cannot pass for the network's silence.
      boolean late = System.nanoTime() - deadline > 0;
      if (completions.fetch() && completions.next()) {
        if (completions.status() != CompletionQueue.SUCCESS) {
          fail(completions.describeStatus());
        }
        return;
      }
      if (late || Thread.currentThread().isInterrupted()) {
        fail("no answer");
      }
      LockSupport.parkNanos(pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
    }
  }

  @Override
  public void close() {
    queuePair.close();
    completions.close();
  }
}

package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.os.EmbeddingProgram;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import dev.rankwire.runtime.messaging.Messenger;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread learn what a rank waits for. Taking the lock would revoke its bias and slow
 * the rank for good, so the waiting thread takes the sample itself, when it is about to yield or
 * sleep anyway.
 */
public final class WaitSampler {
  /**
   * What an idle thread saw.
   *
   * @param callers the rest of the stack, in a C program
   * @param waits receives first, the newest of them first
   */
  public record Sample(Throwable stack, List<Long> callers, List<Wait> waits) {}

  private final Messenger messenger;
  private volatile @Nullable CompletableFuture<Sample> request;

  WaitSampler(Messenger messenger) {
    this.messenger = messenger;
  }

  /** Null if no thread was idle in MPI within the time-out. One thread may ask at a time. */
  public @Nullable Sample sample(Duration timeout) {
    CompletableFuture<Sample> sample = new CompletableFuture<>();
    request = sample;
    try {
      return sample.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException | InterruptedException e) {
      return null;
    } finally {
      request = null;
    }
  }

  /** Needs the progress lock. */
  void sampleIfRequested() {
    CompletableFuture<Sample> requested = request;
    if (requested != null && !requested.isDone()) {
      requested.complete(
          new Sample(new Throwable(), EmbeddingProgram.callers(), messenger.pendingWaits()));
    }
  }
}

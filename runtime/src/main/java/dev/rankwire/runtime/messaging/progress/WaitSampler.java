package dev.rankwire.runtime.messaging.progress;

import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.Kind;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import dev.rankwire.runtime.messaging.Frames;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.Transfer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread learn what a rank waits for. Taking the lock would slow a rank of one thread
 * for good, so the waiting thread itself looks, when it is about to yield or sleep anyway.
 */
public final class WaitSampler {
  /**
   * What an idle thread saw.
   *
   * @param waits receives first, the newest of them first
   */
  public record Sample(Throwable stack, List<Wait> waits) {}

  private final Messenger messenger;
  private volatile @Nullable CompletableFuture<Sample> question;

  WaitSampler(Messenger messenger) {
    this.messenger = messenger;
  }

  /** Null if no thread was idle in MPI for so long. One thread may ask at a time. */
  public @Nullable Sample sample(Duration patience) {
    CompletableFuture<Sample> answer = new CompletableFuture<>();
    question = answer;
    try {
      return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException | InterruptedException e) {
      return null;
    } finally {
      question = null;
    }
  }

  /** Needs the progress lock. */
  void answerIfAsked() {
    CompletableFuture<Sample> asked = question;
    if (asked != null && !asked.isDone()) {
      List<Wait> waits =
          messenger.unfinished().stream()
              .filter(transfer -> !isStandingOffer(transfer))
              .sorted(Comparator.comparingLong(WaitSampler::seniority))
              .map(WaitSampler::waitOf)
              .distinct()
              .toList();
      asked.complete(new Sample(new Throwable(), waits));
    }
  }

  private static boolean isStandingOffer(Transfer transfer) {
    return transfer instanceof Receive receive
        && receive.awaitsAnySource()
        && receive.wildcardIn != null
        && receive.wildcardIn.internal;
  }

  private static long seniority(Transfer transfer) {
    return transfer instanceof Receive receive ? -receive.postingOrder : 1;
  }

  private static Wait waitOf(Transfer transfer) {
    return switch (transfer) {
      case Send send -> waitOf(Kind.SEND, send.peer, send.context, send.label);
      case Receive receive when receive.entry.isListed() ->
          waitOf(Kind.RECEIVE, receive.peer, receive.entry.context(), receive.entry.label());
      // It has matched, and waits for the data.
      case Receive receive -> new Wait(Kind.RECEIVE, receive.peer, receive.tag());
    };
  }

  /** A communicator's second context, the odd one, is its collectives'. */
  private static Wait waitOf(Kind kind, int peer, int context, long label) {
    return context % 2 == 0
        ? new Wait(kind, peer, Frames.tag(label))
        : new Wait(Kind.COLLECTIVE, peer, RankDump.ANY);
  }
}

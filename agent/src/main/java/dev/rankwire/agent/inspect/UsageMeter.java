package dev.rankwire.agent.inspect;

import dev.rankwire.pmi.protocol.Inspection.Subject;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Measures one rank, from its creation until {@link #read}. */
final class UsageMeter {
  private final RankProcess rank;
  private final PendingReply activity;
  private final Duration cpuTime;
  private final long start = System.nanoTime();

  UsageMeter(RankProcess rank, int seconds) throws IOException {
    this.rank = rank;
    cpuTime = rank.cpuTime();
    activity = new PendingReply(rank, Subject.ACTIVITY, seconds);
  }

  RankUsage read() throws IOException, InterruptedException {
    // A child that has ended meanwhile takes its time with it.
    long used = Math.max(0, rank.cpuTime().minus(cpuTime).toNanos());
    int percent = (int) Math.round(100.0 * used / (System.nanoTime() - start));
    return new RankUsage(rank.rank(), percent, rank.residentBytes(), mpi());
  }

  private RankUsage.@Nullable Mpi mpi() throws IOException, InterruptedException {
    try {
      return RankUsage.Mpi.parse(activity.awaitText()).orElse(null);
    } catch (Refusal cannotSay) {
      return null;
    }
  }
}

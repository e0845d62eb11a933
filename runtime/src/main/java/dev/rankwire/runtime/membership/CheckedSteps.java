package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.collective.Schedule;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Blocking steps of a collective call that must fail on all ranks or on none. In each step the
 * ranks do local work, and then exchange its results or its failure by a {@link CheckedAllgather}.
 */
public final class CheckedSteps {
  /** How the owner of the communicator waits for a collective. */
  public interface Runner {
    /** Plans the collective, runs it to its end, and throws its failure. */
    void run(Supplier<Schedule> collective);
  }

  /** What the rank throws whose own work failed. Every other rank's error starts with its rank. */
  public enum OwnFailure {
    UNCHANGED,
    AS_ON_OTHER_RANKS
  }

  private final Membership members;
  private final Runner runner;
  private final OwnFailure ownFailure;

  public CheckedSteps(Membership members, Runner runner, OwnFailure ownFailure) {
    this.members = members;
    this.runner = runner;
    this.ownFailure = ownFailure;
  }

  /** Every rank does work that fills in {@code count} numbers. Returns them all, by rank. */
  public long[][] allgather(int count, Consumer<long[]> work) {
    long[] mine = new long[count];
    MpiFailure own = null;
    try {
      work.accept(mine);
    } catch (MpiFailure e) {
      own = e;
    }
    CheckedAllgather exchange = new CheckedAllgather(members, mine, own);
    runner.run(exchange::gather);
    if (exchange.failedRank() == CheckedAllgather.NONE) {
      return exchange.numbersByRank();
    }
    runner.run(exchange::broadcastFailure);
    throw own != null && exchange.failedRank() == rank() && ownFailure == OwnFailure.UNCHANGED
        ? own
        : exchange.failure();
  }

  /** Returns once the work has succeeded on every rank. */
  public void onEveryRank(Runnable work) {
    long[][] _ = allgather(0, _ -> work.run());
  }

  /** Only rank 0 does the work, and every rank gets its result. */
  public long onRankZero(LongSupplier work) {
    return allgather(1, mine -> mine[0] = rank() == 0 ? work.getAsLong() : 0)[0][0];
  }

  private int rank() {
    return members.communicator().rank();
  }
}

package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded collectives of any kind, each checked against its serial model, for other packages. */
public final class RandomCollectives {
  /** From this size on, a collective in which every rank talks to every other takes too long. */
  private static final int MANY_RANKS = 33;

  private RandomCollectives() {}

  /** What each rank of a job in these pods does. */
  public static ThreadJob.Body<Rank> draw(int[] pods, int count, Random random) {
    List<CollectiveKind> kinds =
        pods.length < MANY_RANKS
            ? List.of(CollectiveKind.values())
            : List.of(
                CollectiveKind.BARRIER,
                CollectiveKind.BROADCAST,
                CollectiveKind.REDUCE,
                CollectiveKind.ALLREDUCE,
                CollectiveKind.GATHER,
                CollectiveKind.SCATTER);
    List<CollectiveCase> cases = new ArrayList<>();
    while (cases.size() < count) {
      cases.add(
          CollectiveCase.any(kinds.get(random.nextInt(kinds.size())), pods.length, 0, random));
    }
    boolean together = random.nextBoolean();
    return rank -> {
      TestRank testRank = TestRank.intra(rank, pods, new AlgorithmSelection("", false));
      if (together) {
        testRank.runTogether(cases);
      } else {
        cases.forEach(testRank::runBlocking);
      }
    };
  }
}

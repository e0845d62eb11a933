package dev.rankwire.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.shared.Series;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/**
 * Counts what each collective moves between the ranks of one pod, on messages and in a segment, and
 * prints the table of docs/internals/pod-collectives.md. {@code -Drankwire.ranks=2,8,32,128} names
 * the pods' sizes.
 */
class TrafficTest {
  private static final Reduction SUM = Reduction.of(Operator.SUM, Operand.DOUBLE);
  private static final int CALLS = Series.CALLS_WITHOUT_SEGMENT;
  private static final int LINE = 64;
  private static final int LONG = 16 * 1024;

  /** {@code bytes} are those of a rank's receive buffer, which one copy stands for. */
  private record Case(String name, long bytes, Function<Collectives, Schedule> call) {}

  /** One rank's, for one call. */
  private record Traffic(double lines, double copies) {}

  private static List<Case> cases(int size) {
    List<Case> cases = new ArrayList<>(List.of(new Case("barrier", 0, Collectives::barrier)));
    for (int bytes : new int[] {8, LONG}) {
      String of = bytes == LONG ? ", 16 KiB" : ", 8 B";
      cases.add(new Case("broadcast" + of, bytes, c -> c.broadcast(bytes(bytes), 0)));
      cases.add(new Case("reduce" + of, bytes, c -> c.reduce(bytes(bytes), bytes(bytes), SUM, 0)));
      cases.add(new Case("allreduce" + of, bytes, c -> c.allreduce(null, bytes(bytes), SUM)));
    }
    for (int block : new int[] {8, 256}) {
      int all = size * block;
      String of = ", " + block + " B";
      cases.add(new Case("allgather" + of, all, c -> c.allgather(bytes(block), bytes(all))));
      cases.add(new Case("all-to-all" + of, all, c -> c.alltoall(bytes(all), bytes(all))));
    }
    return cases;
  }

  private static Region bytes(int count) {
    return Region.of(new byte[count]);
  }

  @Test
  void copiesInASegmentDoNotGrowWithThePod() {
    List<StringBuilder> rows = new ArrayList<>();
    cases(1).forEach(each -> rows.add(new StringBuilder("| " + each.name() + " |")));
    for (String ranks : System.getProperty("rankwire.ranks", "2,17").split(",", -1)) {
      int size = Integer.parseInt(ranks);
      Traffic[][] before = measure(size, false);
      Traffic[][] after = measure(size, true);
      for (int i = 0; i < rows.size(); i++) {
        // In and out of a cell, up a tree and down. But in a flat pod each rank reads every
        // operand.
        int limit = size <= 16 && cases(size).get(i).name().equals("allreduce, 8 B") ? size : 4;
        assertThat(mean(after[i], Traffic::lines)).isPositive();
        assertThat(mean(after[i], Traffic::copies))
            .as("%s", rows.get(i))
            .isLessThanOrEqualTo(limit);
        rows.get(i).append(format(before[i]) + " →" + format(after[i]) + " |");
      }
    }
    rows.forEach(System.out::println);
  }

  private static String format(Traffic[] ranks) {
    return String.format(
        Locale.ROOT,
        " %.1f (%.0f) / %.1f (%.1f)",
        mean(ranks, Traffic::lines),
        most(ranks, Traffic::lines),
        mean(ranks, Traffic::copies),
        most(ranks, Traffic::copies));
  }

  private static double mean(Traffic[] ranks, ToDoubleFunction<Traffic> figure) {
    return Arrays.stream(ranks).mapToDouble(figure).average().orElseThrow();
  }

  private static double most(Traffic[] ranks, ToDoubleFunction<Traffic> figure) {
    return Arrays.stream(ranks).mapToDouble(figure).max().orElseThrow();
  }

  /** By case and rank. A communicator's first calls are on messages, unless it is forced. */
  private static Traffic[][] measure(int size, boolean shared) {
    List<Case> cases = cases(size);
    Traffic[][] traffic = new Traffic[cases.size()][size];
    Phaser quiet = new Phaser(size);
    ThreadJob.of(size)
        .run(
            rank -> {
              for (int i = 0; i < cases.size(); i++) {
                Case each = cases.get(i);
                var selection =
                    new AlgorithmSelection(shared ? SharedMemoryTest.FORCED : "", false);
                TestRank testRank = TestRank.intra(rank, new int[size], selection);
                Traffic start = count(rank.registry(), shared);
                // So that none of this case's messages arrives before the count.
                quiet.arriveAndAwaitAdvance();
                for (int call = 0; call < CALLS; call++) {
                  testRank.run(each.call().apply(testRank.collectives()));
                }
                Traffic end = count(rank.registry(), shared);
                traffic[i][testRank.worldRank()] =
                    new Traffic(
                        (end.lines() - start.lines()) / CALLS,
                        (end.copies() - start.copies()) / CALLS / Math.max(each.bytes(), 1));
                testRank.collectives().free();
                // It polls, since a peer may still need this rank to take a message.
                int phase = quiet.arrive();
                for (int idle = 0; quiet.getPhase() == phase; ) {
                  idle = rank.progress().step(idle);
                }
              }
            });
    return traffic;
  }

  /** So far, with bytes in place of copies. A message's header and first bytes take one line. */
  private static Traffic count(Registry registry, boolean shared) {
    if (shared) {
      return new Traffic(
          registry.count(Counter.SEGMENT_READ_LINES),
          registry.count(Counter.SEGMENT_POSTED_BYTES)
              + registry.count(Counter.SEGMENT_READ_BYTES));
    }
    long arrived = registry.count(Counter.SHM_ARRIVED_BYTES);
    return new Traffic(
        registry.count(Counter.SHM_ARRIVALS) + (double) arrived / LINE,
        arrived
            + registry.count(Counter.SHM_EAGER_BYTES)
            + registry.count(Counter.SHM_RENDEZVOUS_BYTES));
  }
}

package dev.rankwire.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.inspect.RankUsage;
import dev.rankwire.agent.inspect.RankUsage.Mpi;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageTableTest {
  private static UsageTable table(int ranks, IntUnaryOperator percentInMpi) {
    return new UsageTable(
        IntStream.range(0, ranks)
            .mapToObj(
                rank ->
                    new UsageTable.Row(
                        "heat-" + rank / 8,
                        new RankUsage(
                            rank, 99, 1 << 30, new Mpi(percentInMpi.applyAsInt(rank), 2048, 512))))
            .toList());
  }

  @Test
  void likeRanksShareALineAndTheStragglerHasItsOwn() {
    UsageTable table = table(64, rank -> rank == 17 ? 4 : 55 + rank % 11);
    assertThat(table.render(false).replaceAll(" +", " ").lines())
        .containsExactly(
            "RANKS POD CPU MEMORY IN MPI SENT/S RECEIVED/S",
            "0-16, 18-63 8 pods 99% 1.0 GiB 60% 2.0 KiB 512 B",
            "17 heat-2 99% 1.0 GiB 4% 2.0 KiB 512 B",
            "Straggler: rank 17 (heat-2), with 4% of the time in MPI where the median is 60%.");
    assertThat(table.render(true).lines()).hasSize(66);
  }

  @Test
  void busyWorkersAreNoStragglersBesideAWaitingCoordinator() {
    assertThat(table(8, rank -> rank == 0 ? 100 : 3).render(false)).doesNotContain("Straggler");
  }
}

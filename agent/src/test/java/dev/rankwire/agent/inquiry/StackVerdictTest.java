package dev.rankwire.agent.inquiry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StackVerdictTest {
  private static final RankDump BARRIER = at(State.FOREIGN_CALLING, "MPI_Barrier", "main (a.c:9)");
  private static final RankDump RECV = at(State.FOREIGN_CALLING, "MPI_Recv", "halo (a.c:4)");
  private static final RankDump BUSY = at(State.FOREIGN_OUTSIDE, "", "solve (a.c:2)");

  private static RankDump at(State state, String call, String site) {
    return RankDump.parse(new RankDump(state, 0, false, call, List.of(), site).encode());
  }

  private static List<Answer> answers(RankDump... ranks) {
    return IntStream.range(0, ranks.length)
        .mapToObj(rank -> new Answer("job", ranks.length, rank, ranks[rank]))
        .toList();
  }

  private static List<String> diagnose(RankDump... ranks) {
    return new Diagnosis(ranks.length, answers(ranks), answers(ranks)).lines();
  }

  @Test
  void groupsRanksThatAreAlikeAndNamesTheOddOne() {
    assertThat(diagnose(BARRIER, RECV, BARRIER, BARRIER))
        .containsExactly(
            "  ranks 0, 2-3 are in MPI_Barrier at main (a.c:9)",
            "  rank 1 is in MPI_Recv at halo (a.c:4)",
            "Odd one out: rank 1 stayed in another call than ranks 0, 2-3.");
  }

  @Test
  void aRankOutsideMpiIsTheStragglerWhereverItIsInItsWork() {
    RankDump elsewhere = at(State.FOREIGN_OUTSIDE, "fwrite", "dump (a.c:3)");
    assertThat(new Diagnosis(2, answers(BARRIER, BUSY), answers(BARRIER, elsewhere)).lines())
        .endsWith(
            "  rank 1 is outside MPI, in fwrite at dump (a.c:3)",
            "Straggler: rank 0 stayed in MPI, and rank 1 did not.");
  }

  @Test
  void neverClaimsADeadlock() {
    assertThat(diagnose(BARRIER, BARRIER).getLast()).startsWith("No odd one out: ranks 0-1");
    assertThat(diagnose(BARRIER, RECV).getLast()).startsWith("No odd one out: ranks 0-1");
    assertThat(diagnose(BUSY, BUSY).getLast()).startsWith("No rank was seen in one MPI call");
  }

  @Test
  void aRankThatMovesIsNotStuck() {
    assertThat(new Diagnosis(2, answers(BARRIER, RECV), answers(BARRIER, BUSY)).lines().getLast())
        .isEqualTo("Not stuck: rank 1 entered or left an MPI call between two looks.");
  }

  @Test
  void aLookThatMissedSomeThreadsIsNoSignOfProgress() {
    RankDump partial = new RankDump(State.FOREIGN_OUTSIDE, 0, true, "", List.of(), "");
    assertThat(new Diagnosis(1, answers(partial), answers(RECV)).lines().getLast())
        .startsWith("No rank was seen in one MPI call");
  }

  @Test
  void saysWhatCanBeSeenAndWhatWouldAllowMore() {
    RankDump hidden = at(State.FOREIGN, Obstacle.YAMA.name(), "running");
    assertThat(diagnose(hidden, hidden))
        .hasSize(2)
        .startsWith("  ranks 0-1 are running, and cannot be looked into")
        .last()
        .asString()
        .startsWith("No stack of ranks 0-1: the node's kernel.yama.ptrace_scope");
  }
}

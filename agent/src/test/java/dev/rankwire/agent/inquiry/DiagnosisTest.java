package dev.rankwire.agent.inquiry;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.Kind;
import dev.rankwire.pmi.protocol.RankDump.State;
import dev.rankwire.pmi.protocol.RankDump.Wait;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
  private static final RankDump COMPUTING =
      new RankDump(State.OUTSIDE, 0, false, "", List.of(), "Solver.java:12");

  private static RankDump waiting(String call, String site, Wait... waits) {
    return new RankDump(State.WAITING, 0, false, call, List.of(waits), site);
  }

  private static RankDump recv(int source) {
    return waiting("recv", "Halo.java:41", new Wait(Kind.RECEIVE, source, 5));
  }

  private static RankDump allReduce(int partner) {
    return waiting("allReduce", "Solver.java:88", new Wait(Kind.COLLECTIVE, partner, RankDump.ANY));
  }

  /** By way of the wire format. */
  private static List<Answer> answers(int size, IntFunction<RankDump> where) {
    return Answer.parseAll(
        IntStream.range(0, size)
            .mapToObj(rank -> new Answer("job", size, rank, where.apply(rank)).encode())
            .collect(joining("\n", "Picked up JAVA_TOOL_OPTIONS\n", "\n")));
  }

  private static List<String> diagnose(int size, IntFunction<RankDump> where) {
    return new Diagnosis(size, answers(size, where), answers(size, where)).lines();
  }

  private static List<String> diagnose(RankDump... ranks) {
    return diagnose(ranks.length, rank -> ranks[rank]);
  }

  @Test
  void groupsRanksThatAreAlikeAndNamesTheCycle() {
    assertThat(diagnose(8, rank -> rank == 7 ? recv(3) : allReduce(rank == 3 ? 7 : 3)))
        .containsExactly(
            "  ranks 0-6 are in allReduce at Solver.java:88",
            "  rank 7 is in recv from 3, tag 5, at Halo.java:41",
            "Deadlock: rank 3 waits for rank 7, which waits for rank 3.");
  }

  @Test
  void aDeadlockIsFoundThoughTheFirstAnswersMissedIt() throws InterruptedException {
    RankDump notSampled = new RankDump(State.CALLING, 0, false, "recv", List.of(), "Halo.java:41");
    List<Answer> stuck = answers(2, rank -> recv(1 - rank));
    Iterator<List<Answer>> rounds =
        List.of(
                answers(2, rank -> rank == 0 ? notSampled : RankDump.of(State.SILENT)),
                stuck,
                stuck)
            .iterator();
    Inquiry inquiry = rounds::next;
    assertThat(inquiry.diagnose())
        .endsWith("Deadlock: rank 0 waits for rank 1, which waits for rank 0.");
    assertThat(new Diagnosis(2, stuck, stuck).needsAnotherRound()).isFalse();
  }

  @Test
  void nothingIsClaimedOfRanksThatDidNotAnswer() {
    assertThat(diagnose(2, _ -> RankDump.of(State.SILENT)).getLast())
        .startsWith("No verdict: ranks 0-1 did not answer");
  }

  @Test
  void aRingOfAnySizeIsOneGroup() {
    int size = 20_000;
    List<String> lines =
        diagnose(
            size,
            rank -> waiting("send", "Ring.java:9", new Wait(Kind.SEND, (rank + 1) % size, 0)));
    assertThat(lines).hasSize(3);
    assertThat(lines.get(0))
        .isEqualTo("  ranks 0-19999 are in send to rank+1, tag 0, at Ring.java:9");
    assertThat(lines.get(1)).endsWith("rank 8, and so on through 20000 ranks, back to rank 0.");
    assertThat(lines.get(2)).contains("sendRecv");
  }

  @Test
  void aCProgramIsToldInItsOwnWords() {
    List<String> lines =
        diagnose(
            3,
            rank -> waiting("MPI_Send", "main (ring.c:9)", new Wait(Kind.SEND, (rank + 1) % 3, 0)));
    assertThat(lines.getFirst()).endsWith("in MPI_Send to rank+1, tag 0, at main (ring.c:9)");
    assertThat(lines.getLast()).contains("MPI_Sendrecv");
  }

  @Test
  void namesTheStragglerAtTheEndOfAChain() {
    assertThat(diagnose(recv(1), recv(2), COMPUTING, COMPUTING))
        .contains("  ranks 2-3 are outside MPI, at Solver.java:12")
        .endsWith("Straggler: ranks 0-1 wait for rank 2.");
  }

  @Test
  void aDeadlockOfSomeRanksIsFoundWhileOthersWork() {
    assertThat(diagnose(COMPUTING, recv(2), recv(1)))
        .endsWith("Deadlock: rank 1 waits for rank 2, which waits for rank 1.");
  }

  @Test
  void aWildcardIsHopelessOnlyWhenNobodyCanAct() {
    assertThat(diagnose(recv(RankDump.ANY), recv(0), COMPUTING))
        .endsWith("Straggler: ranks 0-1 wait for rank 2.");
    assertThat(diagnose(recv(RankDump.ANY), recv(0)))
        .endsWith("Deadlock: no rank is left that could release ranks 0-1.");
  }

  @Test
  void aRankThatHasFinishedReleasesNobody() {
    assertThat(diagnose(recv(1), waiting("Finalize", "Main.java:3")))
        .endsWith("Deadlock: rank 0 waits for rank 1, which has called Finalize.");
    assertThat(diagnose(waiting("Finalize", "Main.java:3"), COMPUTING))
        .endsWith("Straggler: rank 0 waits for rank 1.");
  }

  @Test
  void ranksThatMovedBetweenTheRoundsAreNotDeadlocked() {
    List<Answer> later =
        answers(
            2,
            rank ->
                new RankDump(
                    State.WAITING, 9, false, "recv", recv(1 - rank).waits(), "Halo.java:41"));
    assertThat(new Diagnosis(2, answers(2, rank -> recv(1 - rank)), later).lines())
        .endsWith("Not stuck: messages are moving.");
  }

  @Test
  void whatCannotBeSeenIsNeverCalledADeadlock() {
    List<Answer> onlyFirst = answers(2, _ -> recv(1)).subList(0, 1);
    assertThat(new Diagnosis(2, onlyFirst, onlyFirst).lines())
        .endsWith("  rank 1 did not answer", "Straggler: rank 0 waits for rank 1.");
    assertThat(diagnose(recv(RankDump.REMOTE_PEER), recv(0)))
        .noneMatch(line -> line.contains("Deadlock"));
    assertThat(diagnose(waiting("accept", "Server.java:5"), recv(0)))
        .noneMatch(line -> line.contains("Deadlock"));
    assertThat(
            diagnose(new RankDump(State.WAITING, 0, true, "recv", recv(1).waits(), ""), recv(0))
                .getLast())
        .startsWith("Deadlock, unless another thread acts");
  }

  @Test
  void initWaitsForTheRanksThatHaveNotCalledIt() {
    RankDump inInit = new RankDump(State.CALLING, 0, false, "Init", List.of(), "Main.java:2");
    assertThat(diagnose(inInit, RankDump.of(State.UNINITIALIZED)))
        .endsWith("  rank 1 has not called Init", "Straggler: rank 0 waits for rank 1.");
  }

  @Test
  void theLongestAnswerFitsAControlMessage() {
    Wait longest = new Wait(Kind.RECEIVE, 10_239_999, Integer.MAX_VALUE);
    RankDump where =
        new RankDump(
            State.WAITING,
            Integer.MIN_VALUE,
            false,
            "c".repeat(500),
            Collections.nCopies(99, longest),
            "a b".repeat(500));
    assertThat(
            RankDump.parse(new ControlMessage(ControlMessage.Verb.WHERE, 1, where.encode()).text()))
        .isEqualTo(where);
  }
}

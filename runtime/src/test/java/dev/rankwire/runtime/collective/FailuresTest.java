package dev.rankwire.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.collective.planner.CollectiveArguments;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
  private static final int[] PODS = {0, 0, 1, 1};
  private static final Reduction SUM = Reduction.of(Operator.SUM, Operand.INT);
  private static final Reduction MAX = Reduction.of(Operator.MAX, Operand.INT);

  private interface ErroneousCall extends BiFunction<Collectives, Integer, Schedule> {}

  /** Each rank's failure, after checking that the communicator still works. */
  private static List<MpiFailure> outcomes(
      String forced, boolean checking, ErroneousCall erroneousCall) {
    MpiFailure[] failures = new MpiFailure[PODS.length];
    ThreadJob.inPods(PODS)
        .run(
            rank -> {
              TestRank testRank =
                  TestRank.intra(rank, PODS, new AlgorithmSelection(forced, checking));
              failures[testRank.worldRank()] =
                  testRank.outcome(
                      erroneousCall.apply(testRank.collectives(), testRank.worldRank()));
              int[] count = {1};
              testRank.run(testRank.collectives().allreduce(null, Region.of(count), SUM));
              assertThat(count).containsExactly(PODS.length);
            });
    return Arrays.asList(failures);
  }

  private static List<ErrorClass> classes(List<MpiFailure> failures) {
    return failures.stream().map(f -> f == null ? ErrorClass.SUCCESS : f.errorClass()).toList();
  }

  private static Region ints(int count) {
    return Region.of(new int[count]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ring", "halving-doubling", "two-level"})
  void anOperationThatThrowsOnOneRankFailsAll(String algorithm) {
    IllegalStateException thrown = new IllegalStateException("overflow");
    List<MpiFailure> failures =
        outcomes(
            "allreduce:" + algorithm,
            false,
            (c, me) -> {
              Reduction faulty =
                  Reduction.user(
                      (in, inOut) -> {
                        if (me == 2) {
                          throw thrown;
                        }
                      },
                      Integer.BYTES,
                      true);
              return c.allreduce(null, ints(100_000), faulty);
            });

    assertThat(classes(failures)).containsOnly(ErrorClass.OTHER);
    assertThat(failures.get(2)).hasCause(thrown);
    assertThat(failures.get(3)).hasMessageContaining("failed on rank 2");
  }

  @Test
  void aTruncatedBroadcastWritesNothingPastItsCountAndFailsThoseDownstream() {
    int[] shortBuffer = new int[4];
    List<MpiFailure> failures =
        outcomes(
            "broadcast:binomial",
            false,
            (c, me) -> {
              Region full = Region.of(new int[] {1, 2, 3, 4});
              return c.broadcast(me == 2 ? Region.of(shortBuffer).slice(0, 8) : full, 0);
            });

    assertThat(classes(failures))
        .containsExactly(
            ErrorClass.SUCCESS, ErrorClass.SUCCESS, ErrorClass.TRUNCATE, ErrorClass.OTHER);
    assertThat(shortBuffer).containsExactly(1, 2, 0, 0);
  }

  @Test
  void aShortOperandIsAnErrorAndNotAWrongSum() {
    List<MpiFailure> failures =
        outcomes("", false, (c, me) -> c.allreduce(null, ints(me == 3 ? 1 : 2), SUM));

    assertThat(failures).doesNotContainNull();
    assertThat(failures.get(2)).hasMessageStartingWith("rank 3 sent only 4 bytes");
  }

  @Test
  void aRankWhoseOwnBlockDoesNotFitHoldsNobodyUp() {
    List<MpiFailure> failures =
        outcomes("", false, (c, me) -> c.allgather(ints(me == 1 ? 3 : 2), ints(8)));

    assertThat(failures).doesNotContainNull();
    assertThat(failures.get(1)).hasMessageStartingWith("rank 1 sends itself 12 bytes");
  }

  @Test
  void aGatherThatTheRootNeverJoinedSpoilsNoOtherKind() {
    ThreadJob.of(2)
        .run(
            rank -> {
              TestRank testRank = new TestRank(rank, new Collectives(rank, rank.world()));
              if (testRank.worldRank() == 1) {
                testRank.run(testRank.collectives().gather(Region.of(new int[] {7}), null, 0));
              }
              int[] count = {1};
              testRank.run(testRank.collectives().allreduce(null, Region.of(count), SUM));
              assertThat(count).containsExactly(2);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRankThatDiesFailsTheCollectiveOnAllOthers(boolean barrier) {
    ThreadJob.spread(5)
        .run(
            rank -> {
              TestRank testRank = new TestRank(rank, new Collectives(rank, rank.world()));
              Collectives collectives = testRank.collectives();
              testRank.run(collectives.alltoall(null, ints(5)));
              if (testRank.worldRank() == 4) {
                throw new ThreadJob.Vanish();
              }
              MpiFailure failure =
                  testRank.outcome(
                      barrier ? collectives.barrier() : collectives.allreduce(null, ints(1), SUM));
              assertThat(failure.errorClass()).isIn(ErrorClass.PROC_FAILED, ErrorClass.OTHER);
            });
  }

  static Stream<Arguments> disagreements() {
    return Stream.of(
        disagreement(
            "rank 0 called barrier, but rank 2 called broadcast of 4 bytes at root 0",
            (c, me) -> me == 2 ? c.broadcast(ints(1), 0) : c.barrier()),
        disagreement(
            "rank 0 called broadcast of 4 bytes at root 0, but rank 3 called broadcast of 4 bytes"
                + " at root 1",
            (c, me) -> c.broadcast(ints(1), me / 3)),
        disagreement(
            "rank 0 called allreduce of 4 bytes with SUM on INT, but rank 1 called allreduce of 4"
                + " bytes with MAX on INT",
            (c, me) -> c.allreduce(null, ints(1), me == 1 ? MAX : SUM)),
        disagreement(
            "rank 0 called allreduce of 0 bytes with SUM on INT, but rank 3 called allreduce of"
                + " 400000 bytes with SUM on INT",
            (c, me) -> c.allreduce(null, ints(me / 3 * 100_000), SUM)),
        disagreement(
            "in gatherv at root 1, rank 3 would send 0 bytes to rank 1, which expects 4",
            (c, me) ->
                c.gatherv(ints(1 - me / 3), new Region[] {ints(1), ints(1), ints(1), ints(1)}, 1)));
  }

  private static Arguments disagreement(String message, ErroneousCall erroneousCall) {
    return Arguments.of(message, erroneousCall);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("disagreements")
  void theCheckNamesBothSides(String message, ErroneousCall erroneousCall) {
    List<MpiFailure> failures = outcomes("", true, erroneousCall);

    assertThat(classes(failures)).containsOnly(ErrorClass.NOT_SAME);
    assertThat(failures.get(0)).hasMessage("ranks disagree on a collective: " + message);
  }

  @Test
  void theCheckReachesBothGroupsOfAnIntercommunicator() {
    ThreadJob.inPods(PODS)
        .run(
            rank -> {
              TestRank testRank = TestRank.inter(rank, PODS, 2, new AlgorithmSelection("", true));
              int[] roots = {CollectiveArguments.NO_ROOT, CollectiveArguments.ROOT, 0, 0};
              Schedule broadcast =
                  testRank.collectives().broadcast(ints(1), roots[testRank.worldRank()]);
              assertThat(testRank.outcome(broadcast))
                  .hasMessageMatching(
                      ".*in broadcast, rank .* would send (0 .* expects 4|4 .* expects 0)");
            });
  }

  @Test
  void anUnknownAlgorithmIsRefusedWithTheChoices() {
    assertThatThrownBy(() -> new AlgorithmSelection("barrier:two-level, allreduce:rnig", false))
        .hasMessageStartingWith("RANKWIRE_COLLECTIVE_ALGORITHMS has \"allreduce:rnig\"")
        .hasMessageContaining("allreduce:ring");
  }
}

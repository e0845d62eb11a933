package dev.rankwire.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.planner.CollectiveArguments;
import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.testing.ThreadJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that disagree get an error, with no check asked for: never a hang or a wrong result. */
class MismatchTest {
  private static final Reduction SUM = Reduction.of(Operator.SUM, Operand.INT);

  /** Over the 128 KiB at which five ranks change their broadcast. */
  private static final int LONG = 200_000;

  private final List<CountMismatch> mismatches = new ArrayList<>();

  @ParameterizedTest
  @MethodSource("dev.rankwire.runtime.collective.Thresholds#teamSizes")
  void onBothSidesOfEveryThresholdAndAcrossIt(int size) {
    for (CollectiveKind kind : Thresholds.kindsThatChangeAt(size)) {
      if (kind != CollectiveKind.BARRIER) {
        addBothWays(kind, size, 0, 1);
        addBothWays(kind, size, 8, 16);
        for (int count : Thresholds.counts(kind, size).toArray()) {
          addBothWays(kind, size, count, count + 1);
          addBothWays(kind, size, 0, count + 1);
          add(kind, size, count + 1, size / 2, count + 2);
        }
      }
    }
    run(ThreadJob.of(size), Thresholds.layouts(size));
  }

  @Test
  void vectorsThatDifferByWholeSegments() {
    for (CollectiveKind kind :
        List.of(
            CollectiveKind.REDUCE,
            CollectiveKind.ALLREDUCE,
            CollectiveKind.SCAN,
            CollectiveKind.EXSCAN)) {
      addBothWays(kind, 2, 1 << 20, 2 << 20);
    }
    run(ThreadJob.of(2), List.of(new int[2]));
  }

  @Test
  void overSocketsAndWithNoEagerMessages() {
    int[] pods = {0, 0, 1, 2, 2};
    for (CollectiveKind kind :
        List.of(
            CollectiveKind.BROADCAST,
            CollectiveKind.ALLREDUCE,
            CollectiveKind.ALLGATHERV,
            CollectiveKind.GATHERV)) {
      addBothWays(kind, pods.length, 0, LONG);
    }
    run(ThreadJob.inPods(pods).with("UNEXPECTED_LIMIT", "0"), List.of(new int[pods.length], pods));
  }

  @Test
  void countsThatDifferButAddUpAlike() {
    ThreadJob.of(5)
        .run(
            rank -> {
              TestRank testRank = inOnePod(rank);
              // Rank 3 gets these two blocks in one message.
              long[] sizes = {4, 8, 4, 4, 4};
              if (testRank.worldRank() == 3) {
                sizes = new long[] {8, 4, 4, 4, 4};
              }
              Region[] blocks = new Region[sizes.length];
              for (int i = 0; i < sizes.length; i++) {
                blocks[i] = bytes((int) sizes[i]);
              }
              Collectives c = testRank.collectives();
              assertThat(testRank.outcome(c.allgatherv(null, blocks))).isNotNull();
              assertThat(testRank.outcome(c.reduceScatter(null, bytes(24), sizes, SUM)))
                  .isNotNull();
            });
  }

  @Test
  void blocksThatAreSwappedInPlaceAndDifferByWholePieces() {
    ThreadJob.of(2)
        .run(
            rank -> {
              TestRank testRank = inOnePod(rank);
              int count = (1 + testRank.worldRank()) << 20;
              Region[] blocks = {bytes(count), bytes(count)};
              assertThat(testRank.outcome(testRank.collectives().alltoallv(null, blocks)))
                  .isNotNull();
            });
  }

  @Test
  void operationsThatDiffer() {
    ThreadJob.of(2)
        .run(
            rank -> {
              TestRank testRank = inOnePod(rank);
              Reduction mine =
                  testRank.worldRank() == 0 ? SUM : Reduction.of(Operator.MAX, Operand.INT);
              MpiFailure failure =
                  testRank.outcome(testRank.collectives().allreduce(null, bytes(4), mine));
              assertThat(failure.errorClass()).isEqualTo(ErrorClass.NOT_SAME);
              assertThat(failure).hasMessageContaining("another operation");
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void anEmptyCountOnAnIntercommunicator(int oddRank) {
    int[] pods = new int[6];
    ThreadJob.inPods(pods)
        .run(
            rank -> {
              TestRank testRank = TestRank.inter(rank, pods, 1, new AlgorithmSelection("", false));
              int me = testRank.worldRank();
              Region buffer = bytes(me == oddRank ? 0 : LONG);
              int root = me == 0 ? CollectiveArguments.ROOT : 0;
              MpiFailure failure = testRank.outcome(testRank.collectives().broadcast(buffer, root));
              if (me > 0 && (oddRank == 0 || me == oddRank)) {
                assertThat(failure).isNotNull();
              }
            });
  }

  @Test
  void aPersistentBroadcastFailsOnEveryStartThoughItsRootHasFreedTheCommunicator() {
    ThreadJob.of(5)
        .run(
            rank -> {
              TestRank testRank = inOnePod(rank);
              Region buffer = bytes(testRank.worldRank() == 0 ? 0 : LONG);
              Schedule broadcast = testRank.collectives().broadcast(buffer, 0).persist();
              testRank.collectives().free();
              for (int start = 0; start < 2; start++) {
                rank.progress().await(broadcast.start());
                assertThat(broadcast.failure() == null).isEqualTo(testRank.worldRank() == 0);
              }
              broadcast.release();
            });
  }

  @Test
  void aPeerThatIsOnlyLateIsWaitedFor() {
    ThreadJob.inPods(0, 0, 1)
        .run(
            rank -> {
              TestRank testRank = new TestRank(rank, new Collectives(rank, rank.world()));
              Collectives c = testRank.collectives();
              int[][] sums = {{1}, {1}};
              Schedule persistent = c.allreduce(null, Region.of(sums[0]), SUM).persist();
              rank.progress().await(persistent.start());
              if (testRank.worldRank() == 1) {
                // It answers the other ranks' queries meanwhile.
                long until = System.nanoTime() + Duration.ofMillis(600).toNanos();
                for (int idle = 0; System.nanoTime() - until < 0; ) {
                  idle = rank.progress().step(idle);
                }
              }
              List<Operation> both =
                  List.of(persistent.start(), c.allreduce(null, Region.of(sums[1]), SUM).start());
              both.forEach(rank.progress()::await);
              assertThat(both).allMatch(operation -> operation.failure() == null);
              assertThat(sums).isDeepEqualTo(new int[][] {{9}, {3}});
            });
  }

  private void addBothWays(CollectiveKind kind, int size, int fewer, int more) {
    for (int oddRank : new int[] {0, size - 1}) {
      add(kind, size, fewer, oddRank, more);
      add(kind, size, more, oddRank, fewer);
    }
  }

  private void add(CollectiveKind kind, int size, int usual, int oddRank, int unusual) {
    byte value = (byte) (1 + mismatches.size() % Byte.MAX_VALUE);
    mismatches.add(new CountMismatch(kind, size, usual, oddRank, unusual, value));
  }

  /** All run at once, so that the waits before ranks ask each other overlap. */
  private void run(ThreadJob job, List<int[]> layouts) {
    job.run(
        rank -> {
          int me = rank.world().rank();
          List<TestRank> testRanks =
              layouts.stream()
                  .map(pods -> TestRank.intra(rank, pods, new AlgorithmSelection("", false)))
                  .toList();
          List<CountMismatch.Call> calls =
              testRanks.stream()
                  .flatMap(
                      testRank ->
                          mismatches.stream().map(m -> m.new Call(testRank.collectives(), me)))
                  .toList();
          calls.forEach(call -> call.schedule.start());
          for (int i = 0; i < calls.size(); i++) {
            verify(rank, mismatches.get(i % mismatches.size()), calls.get(i));
          }
          for (TestRank testRank : testRanks) {
            int[] count = {1};
            testRank.run(testRank.collectives().allreduce(null, Region.of(count), SUM));
            assertThat(count).containsExactly(rank.world().size());
          }
        });
  }

  static void verify(Rank rank, CountMismatch mismatch, CountMismatch.Call call) {
    rank.progress().await(call.schedule);
    MpiFailure failure = call.schedule.failure();
    if (failure == null) {
      assertThat(mismatch.mustFail(rank.world().rank())).as("%s must fail", mismatch).isFalse();
      assertThat(call.hasRightResult()).as("the result of %s", mismatch).isTrue();
    } else {
      assertThat(failure.errorClass())
          .isIn(ErrorClass.TRUNCATE, ErrorClass.NOT_SAME, ErrorClass.OTHER);
    }
    call.schedule.release();
  }

  private static TestRank inOnePod(Rank rank) {
    return TestRank.intra(rank, new int[rank.world().size()], new AlgorithmSelection("", false));
  }

  private static Region bytes(int count) {
    return Region.of(new byte[count]);
  }
}

package dev.rankwire.runtime.collective;

import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLGATHER;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLGATHERV;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLREDUCE;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLTOALL;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.ALLTOALLV;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.BARRIER;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.BROADCAST;
import static dev.rankwire.runtime.collective.selection.CollectiveKind.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.selection.AlgorithmSelection;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.collective.shared.Series;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans whose stages in a pod run in a segment. Pods of over 16 ranks use trees. */
class SharedMemoryTest {
  private static final List<CollectiveKind> KINDS =
      List.of(BARRIER, BROADCAST, REDUCE, ALLREDUCE, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV);
  private static final Reduction SUM = Reduction.of(Operator.SUM, Operand.DOUBLE);

  /** Every kind uses a segment, from its first call on. */
  static final String FORCED =
      KINDS.stream()
          .map(kind -> kind.ruledBy().label() + ":shared-memory")
          .collect(Collectors.joining(","));

  private static TestRank forced(Rank rank, int[] pods) {
    return TestRank.intra(rank, pods, new AlgorithmSelection(FORCED, false));
  }

  private static int[] inPods(int size, int pods) {
    return IntStream.range(0, size).map(rank -> rank % pods).toArray();
  }

  @ParameterizedTest
  @CsvSource({"2,1", "3,1", "7,1", "19,1", "7,2"})
  void everyCollectiveInEveryForm(int size, int pods) {
    Random random = new Random(AlgorithmsTest.SEED * 100 + size);
    List<CollectiveCase> cases = new ArrayList<>();
    for (CollectiveKind kind : KINDS) {
      // The long ones go round the ring of cells more than once.
      int longest = kind.compareTo(ALLREDUCE) <= 0 || size < 4 ? 600_001 : 40_001 / size * 7;
      if (size < 4 && (kind == ALLTOALL || kind == ALLTOALLV)) {
        longest = 2_500_001;
      }
      cases.add(CollectiveCase.any(kind, size, 0, random));
      cases.add(new CollectiveCase(kind, size, 0, SampleData.matrices(), 3, random));
      cases.add(new CollectiveCase(kind, size, 0, SampleData.byteSums(), longest, random));
    }
    ThreadJob.of(size)
        .run(
            rank -> {
              TestRank testRank = forced(rank, inPods(size, pods));
              testRank.runTogether(cases);
              long posted = rank.registry().count(Counter.SEGMENT_POSTED_BYTES);
              // A few at a time, so that the rank has room for all their segments.
              for (int from = 0; from < cases.size(); from += 6) {
                testRank.runPersistently(cases.subList(from, from + 6));
              }
              assertThat(posted).isPositive();
              assertThat(rank.registry().count(Counter.SEGMENT_POSTED_BYTES)).isGreaterThan(posted);
              testRank.collectives().free();
              assertThat(rank.registry().count(Counter.SEGMENT_BYTES)).isZero();
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 7, 19})
  void oneLongBlockGoesRoundTheCellsWhileOtherRanksAreInLaterCalls(int size) {
    ThreadJob.of(size)
        .run(
            rank -> {
              int me = rank.world().rank();
              TestRank testRank = forced(rank, new int[size]);
              for (int call = 0; call < 4; call++) {
                long[] block = new Random(call).longs(300_001).toArray();
                int from = call % size;
                int to = (call + 1) % size;
                long[] arrived = new long[me == to ? block.length : 0];
                Region[] send = new Region[size];
                Region[] receive = new Region[size];
                Arrays.setAll(send, i -> Region.of(me == from && i == to ? block : new long[0]));
                Arrays.setAll(receive, i -> Region.of(i == from ? arrived : new long[0]));
                testRank.run(testRank.collectives().alltoallv(send, receive));
                assertThat(Arrays.mismatch(arrived, block)).isEqualTo(me == to ? -1 : 0);
              }
              assertThat(rank.registry().count(Counter.COLLECTIVES_BY_SHARED_MEMORY)).isEqualTo(4);
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 6, 21})
  void aSumHasTheBitsThatMessagesGiveIt(int size) {
    ThreadJob.of(size)
        .run(
            rank -> {
              int me = rank.world().rank();
              TestRank shared = forced(rank, new int[size]);
              TestRank plain =
                  TestRank.intra(rank, new int[size], new AlgorithmSelection("", false));
              for (int count : new int[] {50, 1500, 10_000, 70_000}) {
                Region addends = Region.of(new Random(me).doubles(count).toArray());
                double[][] sums = new double[4][count];
                for (int i = 0; i < 2; i++) {
                  TestRank way = i == 0 ? shared : plain;
                  way.run(way.collectives().allreduce(addends, Region.of(sums[i]), SUM));
                  way.run(way.collectives().reduce(addends, Region.of(sums[2 + i]), SUM, size - 2));
                }
                assertThat(Arrays.mismatch(sums[0], sums[1])).as("allreduce").isEqualTo(-1);
                assertThat(Arrays.mismatch(sums[2], sums[3])).as("reduce").isEqualTo(-1);
              }
              assertThat(rank.registry().count(Counter.COLLECTIVES_BY_SHARED_MEMORY)).isEqualTo(8);
            });
  }

  @ParameterizedTest
  @CsvSource({"18,1", "5,2"})
  void nobodyLeavesABarrierBeforeAllHaveEnteredIt(int size, int pods) {
    AtomicInteger entered = new AtomicInteger();
    ThreadJob.of(size)
        .run(
            rank -> {
              TestRank testRank = forced(rank, inPods(size, pods));
              for (int round = 1; round <= 40; round++) {
                entered.incrementAndGet();
                testRank.run(testRank.collectives().barrier());
                assertThat(entered.get()).isGreaterThanOrEqualTo(round * size);
              }
              assertThat(rank.registry().count(Counter.SEGMENT_READ_LINES)).isPositive();
            });
  }

  @ParameterizedTest
  @CsvSource({"2,1", "4,1", "18,1", "5,2"})
  void countsThatDifferFailTheirCallAndNoOther(int size, int pods) {
    List<CountMismatch> mismatches = new ArrayList<>();
    for (CollectiveKind kind : KINDS.subList(1, KINDS.size())) {
      for (int[] counts : new int[][] {{0, 1}, {8, 16}, {8, 34_000}}) {
        for (int odd = 0; odd < 2; odd++) {
          byte value = (byte) (1 + mismatches.size());
          mismatches.add(
              new CountMismatch(kind, size, counts[odd], odd * (size - 1), counts[1 - odd], value));
        }
      }
    }
    Random random = new Random(size);
    List<CollectiveCase> sound =
        KINDS.stream().map(kind -> CollectiveCase.any(kind, size, 0, random)).toList();
    ThreadJob.of(size)
        .run(
            rank -> {
              TestRank testRank = forced(rank, inPods(size, pods));
              List<CountMismatch.Call> calls = new ArrayList<>();
              for (CountMismatch mismatch : mismatches) {
                calls.add(mismatch.new Call(testRank.collectives(), testRank.worldRank()));
                calls.getLast().schedule.start();
              }
              for (int i = 0; i < calls.size(); i++) {
                MismatchTest.verify(rank, mismatches.get(i), calls.get(i));
              }
              sound.forEach(testRank::runBlocking);
            });
  }

  @Test
  void aRankThatChoosesMessagesAndOneThatChoosesTheSegmentBothFail() {
    ThreadJob.of(2)
        .run(
            rank -> {
              TestRank testRank = new TestRank(rank, new Collectives(rank, rank.world()));
              Collectives c = testRank.collectives();
              for (int call = 0; call <= Series.CALLS_WITHOUT_SEGMENT; call++) {
                testRank.run(c.allreduce(null, Region.of(new double[1]), SUM));
              }
              Region mine = Region.of(new double[testRank.worldRank() == 0 ? 1 : 1000]);
              assertThat(testRank.outcome(c.allreduce(null, mine, SUM)).errorClass())
                  .isEqualTo(ErrorClass.NOT_SAME);
              double[] sum = {1};
              testRank.run(c.allreduce(null, Region.of(sum), SUM));
              assertThat(sum).containsExactly(2);
              assertThat(rank.registry().count(Counter.SEGMENT_READ_BYTES)).isEqualTo(16);
            });
  }

  @Test
  void ranksThatEachWaitForTheOtherAsRootFail() {
    ThreadJob.of(2)
        .run(
            rank -> {
              TestRank testRank = forced(rank, new int[2]);
              Schedule broadcast =
                  testRank.collectives().broadcast(Region.of(new int[1]), 1 - testRank.worldRank());
              assertThat(testRank.outcome(broadcast)).hasMessageContaining("another root");
            });
  }

  @Test
  void anOperationThatThrowsOnOneRankFailsAll() {
    IllegalStateException thrown = new IllegalStateException("overflow");
    ThreadJob.of(3)
        .run(
            rank -> {
              TestRank testRank = forced(rank, new int[3]);
              boolean guilty = testRank.worldRank() == 2;
              Reduction faulty =
                  Reduction.user(
                      (in, inOut) -> {
                        if (guilty) {
                          throw thrown;
                        }
                      },
                      Integer.BYTES,
                      true);
              MpiFailure failure =
                  testRank.outcome(
                      testRank.collectives().allreduce(null, Region.of(new int[100_000]), faulty));
              assertThat(failure.errorClass()).isEqualTo(ErrorClass.OTHER);
              assertThat(failure).hasMessageContaining(guilty ? "overflow" : "failed on rank");
            });
  }
}

package dev.rankwire.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final Reduction SUM = Reduction.of(Operator.SUM, Operand.DOUBLE);

  @Test
  void repeatedCollectivesAllocateNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int rounds = 100;
    ThreadJob.of(2)
        .run(
            rank -> {
              Collectives collectives = new Collectives(rank, rank.world());
              TestRank testRank = new TestRank(rank, collectives);
              Region heap = Region.of(new double[1024]);
              Region direct = Region.of(ByteBuffer.allocateDirect(8192));
              // Pools fill and classes load in the first batches, so the best one counts.
              long least = Long.MAX_VALUE;
              for (int batch = 0; batch < 10; batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int round = 0; round < rounds; round++) {
                  testRank.run(collectives.barrier());
                  testRank.run(collectives.broadcast(heap, round % 2));
                  testRank.run(collectives.allreduce(direct, heap, SUM));
                  testRank.run(collectives.allreduce(null, direct, SUM));
                  testRank.run(collectives.alltoall(heap, direct));
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
              }
              assertThat(least).isLessThan(rounds);
            });
  }

  @Test
  void aShortReductionInPlaceBorrowsNoNativeMemory() {
    ThreadJob.of(2)
        .run(
            rank -> {
              Collectives collectives = new Collectives(rank, rank.world());
              TestRank testRank = new TestRank(rank, collectives);
              testRank.run(collectives.barrier());
              double[] sum = {1};
              if (rank.world().rank() == 0) {
                // The peer has sent nothing yet, so this stays in flight and holds its scratch.
                long before = rank.messenger().blocks().usedBytes();
                Schedule schedule = collectives.allreduce(null, Region.of(sum), SUM).start();
                assertThat(rank.messenger().blocks().usedBytes()).isEqualTo(before);
                testRank.run(collectives.barrier());
                rank.progress().await(schedule);
              } else {
                testRank.run(collectives.barrier());
                testRank.run(collectives.allreduce(null, Region.of(sum), SUM));
              }
              assertThat(sum).containsExactly(2);
            });
  }

  @Test
  void rootsThatTakeTurnsEachKeepTheirSchedule() {
    ThreadJob.of(3)
        .run(
            rank -> {
              Collectives collectives = new Collectives(rank, rank.world());
              TestRank testRank = new TestRank(rank, collectives);
              List<Schedule> used = new ArrayList<>();
              for (int call = 0; call < 6; call++) {
                int[] sender = {rank.world().rank()};
                used.add(collectives.broadcast(Region.of(sender), call % 3));
                testRank.run(used.getLast());
                assertThat(sender).containsExactly(call % 3);
              }
              assertThat(used.subList(0, 3)).doesNotHaveDuplicates().isEqualTo(used.subList(3, 6));
            });
  }

  @Test
  void aReleasedScheduleStillRunsToItsEnd() {
    ThreadJob.of(3)
        .run(
            rank -> {
              Collectives collectives = new Collectives(rank, rank.world());
              double[] abandoned = {1};
              double[] awaited = {2};
              collectives.allreduce(null, Region.of(abandoned), SUM).start().release();
              new TestRank(rank, collectives)
                  .run(collectives.allreduce(null, Region.of(awaited), SUM));
              assertThat(awaited).containsExactly(6);
              for (int idle = 0; abandoned[0] != 3; ) {
                idle = rank.progress().step(idle);
              }
            });
  }

  @Test
  void everyKindFitsBelowThePersistentBitOfATag() {
    assertThat(CollectiveKind.values()).hasSizeLessThanOrEqualTo(16);
  }

  @Test
  void hundredsAreOutstandingWithNoEagerMessages() {
    Random random = new Random(4);
    List<CollectiveCase> cases = new ArrayList<>();
    for (int repeat = 0; repeat < 20; repeat++) {
      Stream.of(CollectiveKind.values())
          .forEach(
              kind -> cases.add(new CollectiveCase(kind, 5, 0, SampleData.any(random), 3, random)));
    }
    ThreadJob.inPods(0, 0, 1, 2, 2)
        .with("EAGER_LIMIT", "0")
        .with("UNEXPECTED_LIMIT", "0")
        .run(rank -> new TestRank(rank, new Collectives(rank, rank.world())).runTogether(cases));
  }
}

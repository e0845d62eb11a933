package dev.rankwire.runtime.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Combiner;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;

class CombiningSinkTest {
  @Test
  void aMessageThatStartsAgainCountsOnce() {
    double[] sums = {10, 20, 30};
    BlockAllocator blocks = new BlockAllocator(0);
    PlanBuffers buffers = new PlanBuffers(blocks);
    buffers.bind(null, Region.of(sums));
    Step step = new Step();
    step.action = Step.Action.RECEIVE_RIGHT;
    step.left = PlanBuffers.RECEIVE;
    step.out = PlanBuffers.RECEIVE;
    step.bytes = 24;
    step.reduction = Reduction.of(Operator.SUM, Operand.DOUBLE);
    CombiningSink sink = new CombiningSink(buffers, new Combiner(blocks));
    try (Arena arena = Arena.ofConfined()) {
      long message = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1, 2, 3).address();
      Region stream = sink.open(step);
      stream.write(0, message, 16);
      stream.sink().ignoreFirst(16);
      stream.write(0, message, 8);
      stream.write(8, message + 8, 16);
      assertThat(sums).containsExactly(11, 22, 33);

      sink.open(step).write(0, message, 24);
      assertThat(sums).containsExactly(12, 24, 36);
    }
  }
}

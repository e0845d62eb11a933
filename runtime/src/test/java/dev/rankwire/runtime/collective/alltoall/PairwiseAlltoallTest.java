package dev.rankwire.runtime.collective.alltoall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.plan.Blocks;
import dev.rankwire.runtime.collective.plan.Plan;
import dev.rankwire.runtime.collective.plan.PlanBuffers;
import dev.rankwire.runtime.collective.plan.Step;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.messaging.Communicator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairwiseAlltoallTest {
  private static final int RANKS = 48;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void emptyBlocksAreSentButTakeNoRoundOfTheirOwn(boolean inPlace) {
    Blocks in = new Blocks();
    Blocks out = new Blocks();
    for (int peer = 0; peer < RANKS; peer++) {
      long bytes = peer == 10 || peer == 20 ? 8 : 0;
      in.add(PlanBuffers.SEND + in.total(), bytes);
      out.add(PlanBuffers.RECEIVE + out.total(), bytes);
    }
    int[] peers = IntStream.range(0, RANKS).toArray();
    Team team = Team.of(new Communicator(0, 0, peers, new int[RANKS], new int[RANKS], null));
    Plan plan = new Plan();

    PairwiseAlltoall.plan(plan, team, inPlace ? out : in, out);

    assertThat(count(plan, Step.Action.SEND)).isEqualTo(RANKS - 1);
    assertThat(count(plan, Step.Action.RECEIVE)).isEqualTo(RANKS - 1);
    assertThat(count(plan, Step.Action.AWAIT)).isEqualTo(2);
  }

  private static long count(Plan plan, Step.Action action) {
    return IntStream.range(0, plan.length()).filter(i -> plan.step(i).action == action).count();
  }
}

package dev.rankwire.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.FailurePolicySpec.Action;
import dev.rankwire.crds.FailurePolicySpec.Rule;
import dev.rankwire.crds.job.Lifecycle;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetriesTest {
  private final List<Rule> rules =
      List.of(new Rule(Action.FailJob, List.of(2)), new Rule(Action.Restart, List.of(2, 75)));
  private final Retries retries =
      new Retries(
          new Lifecycle(
              false, null, 1, 2, rules, false, Duration.ZERO, null, null, null, false, null));

  private boolean after(int status) {
    return retries.allowAnotherAfter(new Failure(Kind.EXITED, 0, 0, status, ""));
  }

  @Test
  void theFirstMatchingRuleDecidesAndRestartsHaveTheirOwnBudget() {
    assertThat(List.of(after(2), after(75), after(1), after(75), after(75), after(1)))
        .containsExactly(false, true, true, true, false, false);
  }
}

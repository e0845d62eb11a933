package dev.rankwire.cli.run;

import dev.rankwire.crds.FailurePolicySpec.Action;
import dev.rankwire.crds.FailurePolicySpec.Rule;
import dev.rankwire.crds.job.Lifecycle;
import dev.rankwire.pmi.protocol.Failure;
import java.util.Optional;

/** Counts failed attempts against {@code backoffLimit} and {@code failurePolicy}. */
final class Retries {
  private final Lifecycle lifecycle;
  private int failures;
  private int restartsByRule;

  Retries(Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
  }

  /** On one machine only a person stops an agent, so nothing but a rank's failure is retried. */
  boolean allowAnotherAfter(Failure failure) {
    if (failure.rank() == Failure.NO_RANK) {
      return false;
    }
    Optional<Action> action =
        lifecycle.rules().stream()
            .filter(rule -> rule.exitCodes().contains(failure.status()))
            .map(Rule::action)
            .findFirst();
    if (action.isEmpty()) {
      return ++failures <= lifecycle.backoffLimit();
    }
    return action.get() == Action.Restart && ++restartsByRule <= lifecycle.maxDisruptions();
  }
}

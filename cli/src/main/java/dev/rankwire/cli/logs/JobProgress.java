package dev.rankwire.cli.logs;

import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the user how a job is getting on, each thing once for each attempt. */
public final class JobProgress {
  private static final Set<Reason> ORDINARY_REASONS =
      Set.of(
          Reason.Created,
          Reason.CreatingPods,
          Reason.Scheduling,
          Reason.PodsStarting,
          Reason.RanksStarted,
          Reason.Resumed,
          Reason.AttemptEnding);

  private static final Duration OPERATOR_TIMEOUT = Duration.ofSeconds(10);

  private final Set<String> said = new HashSet<>();
  private final Consumer<String> output;
  private final InstantSource clock;
  private @Nullable Instant unseenSince;
  private int attempt;

  public JobProgress() {
    this(Words::remark, InstantSource.system());
  }

  JobProgress(Consumer<String> output, InstantSource clock) {
    this.clock = clock;
    this.output = output;
  }

  /** Says what the job waits for, if that is out of the ordinary, and why it restarts. */
  public void noteDelays(JobView view) {
    noteSilence(view);
    String reason = view.status().reason();
    if (view.isObserved()
        && reason != null
        && !ORDINARY_REASONS.contains(view.reason())
        && !view.hasFinished()) {
      enter(view);
      say(reason, view.phase() + ": " + view.message());
    }
  }

  /** Also says when the pods are scheduled, pulled and wired up. */
  public void note(JobView view) {
    enter(view);
    List<RankPod> pods = view.podsOf(attempt);
    if (pods.size() == view.podCount() && pods.stream().allMatch(pod -> pod.node() != null)) {
      long nodes = pods.stream().map(RankPod::node).distinct().count();
      say(
          "scheduled",
          "scheduled: " + Words.count(pods.size(), "pod") + " on " + Words.count(nodes, "node"));
      if (pods.stream().allMatch(RankPod::hasLog)) {
        say("pulled", "pulled: every pod's container has started");
        if (view.phase() == Phase.Running || view.phase() == Phase.Succeeded) {
          say("wired", "wired up: " + Words.count(view.rankCount(), "rank") + " started");
        }
      }
    }
    view.warnings().forEach(warning -> say(warning, "warning: " + warning));
    noteDelays(view);
  }

  private void noteSilence(JobView view) {
    if (view.isObserved()) {
      unseenSince = null;
    } else if (unseenSince == null) {
      unseenSince = clock.instant();
    } else if (!clock.instant().isBefore(unseenSince.plus(OPERATOR_TIMEOUT))) {
      say("unseen", "the operator has not seen the job yet. " + JobView.OPERATOR_ADVICE);
    }
  }

  private void enter(JobView view) {
    AttemptStatus latest = view.status().attempt();
    if (latest != null && latest.number() != attempt) {
      attempt = latest.number();
      said.clear();
    }
  }

  private void say(String key, String text) {
    if (said.add(key)) {
      output.accept(text);
    }
  }
}

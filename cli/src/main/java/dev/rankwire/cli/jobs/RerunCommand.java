package dev.rankwire.cli.jobs;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rankwire rerun}. */
@Command(name = "rerun", description = "Runs a finished job again, by changing its spec.runId.")
public final class RerunCommand extends ChangeCommand {
  @Option(names = "--force", description = "Also if it has not finished, which ends that run.")
  boolean force;

  @Override
  void change(String name) {
    JobView view = JobView.of(jobs().get(name), List.of());
    if (view.resource() instanceof KubeflowJob) {
      throw CommandException.failed(
          view.name() + " is of Kubeflow's kind, which runs once. Delete it, and create it again.");
    } else if (!view.hasFinished() && !force) {
      throw CommandException.failed(
          view.name() + " has not finished. To end this run and start another, add --force.");
    }
    boolean suspended = Boolean.TRUE.equals(view.job().getSpec().suspend());
    // Every edit raises the generation, so no earlier run can have had this id.
    set(
        view.resource(),
        "/spec",
        "runId",
        "rerun-" + (view.job().getMetadata().getGeneration() + 1),
        suspended ? "will run again once it is resumed" : "runs again");
  }
}

package dev.rankwire.cli.jobs;

import dev.rankwire.cli.cluster.JobView;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code rankwire resume}. */
@Command(name = "resume", description = "Starts a new attempt of a suspended job.")
public final class ResumeCommand extends ChangeCommand {
  @Override
  void change(String name) {
    JobView view = JobView.of(jobs().get(name), List.of());
    if (Boolean.TRUE.equals(view.job().getSpec().suspend())) {
      setSuspended(view.resource(), false, "resumed");
    } else {
      report(unfinished(name), "is not suspended");
    }
  }
}

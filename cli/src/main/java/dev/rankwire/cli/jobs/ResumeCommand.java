package dev.rankwire.cli.jobs;

import dev.rankwire.crds.MpiJob;
import picocli.CommandLine.Command;

/** {@code rankwire resume}. */
@Command(name = "resume", description = "Starts a new attempt of a suspended job.")
public final class ResumeCommand extends ChangeCommand {
  @Override
  void change(String name) {
    MpiJob job = jobs().get(name);
    if (Boolean.TRUE.equals(job.getSpec().suspend())) {
      setInSpec(job, "suspend", false, "resumed");
    } else {
      report(unfinished(name), "is not suspended");
    }
  }
}

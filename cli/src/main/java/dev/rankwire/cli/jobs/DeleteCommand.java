package dev.rankwire.cli.jobs;

import dev.rankwire.crds.MpiJob;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rankwire delete}. */
@Command(name = "delete", description = "Deletes a job, with its pods and their logs.")
public final class DeleteCommand extends ChangeCommand {
  @Option(names = "--ignore-not-found", description = "A job that does not exist is no error.")
  boolean ignoreAbsent;

  @Override
  void change(String name) {
    Optional<MpiJob> found = ignoreAbsent ? jobs().find(name) : Optional.of(jobs().get(name));
    found.ifPresent(
        job -> {
          if (!dryRun.staysOnClient()) {
            jobs().client().resource(job).dryRun(dryRun.isOn()).delete();
          }
          report(job, "deleted");
        });
  }
}

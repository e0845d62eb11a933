package dev.rankwire.cli.jobs;

import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.text.DurationOption;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code rankwire delete}. */
@Command(name = "delete", description = "Deletes a job, with its pods, their logs and its files.")
public final class DeleteCommand extends ChangeCommand {
  @Option(names = "--ignore-not-found", description = "A job that does not exist is no error.")
  boolean ignoreAbsent;

  @Option(
      names = "--phase",
      split = ",",
      paramLabel = "PHASE",
      description = "Only jobs in one of these phases: ${COMPLETION-CANDIDATES}.")
  List<Phase> phases = new ArrayList<>();

  @Option(
      names = "--older-than",
      paramLabel = "TIME",
      converter = DurationOption.class,
      description =
          "Only jobs that finished longer ago, as in 7d. Unfinished ones need --phase, and count from their creation.")
  @Nullable Duration age;

  @Override
  boolean hasFilter() {
    return !phases.isEmpty() || age != null;
  }

  /** A job that has just been told to run again still shows the phase of its last run. */
  @Override
  boolean passesFilter(HasMetadata job) {
    JobView view = JobView.of(job, List.of());
    Phase phase = view.isObserved() ? view.phase() : Phase.Pending;
    if (age == null) {
      return phases.isEmpty() || phases.contains(phase);
    }
    // Clearing out old jobs must not end one that has merely run or waited for long.
    boolean chosen = phases.isEmpty() ? phase.isFinal() : phases.contains(phase);
    String end = phase.isFinal() ? view.status().completionTime() : null;
    String since = end == null ? job.getMetadata().getCreationTimestamp() : end;
    return chosen && Instant.parse(since).plus(age).isBefore(Instant.now());
  }

  @Override
  void change(String name) {
    // One that a selector chose may have gone by itself since.
    Optional<HasMetadata> found =
        ignoreAbsent || names.isEmpty() ? jobs().find(name) : Optional.of(jobs().get(name));
    found
        .filter(this::passesFilter)
        .ifPresent(
            job -> {
              if (!dryRun.staysOnClient()) {
                jobs().client().resource(job).dryRun(dryRun.isOn()).delete();
              }
              report(job, "deleted");
            });
  }
}

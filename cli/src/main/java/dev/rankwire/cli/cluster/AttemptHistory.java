package dev.rankwire.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.EndedAttempt;
import java.util.List;
import java.util.Optional;

/** Why the attempts of a job's run ended, in words for the user. */
public record AttemptHistory(JobView view) {
  public List<EndedAttempt> all() {
    return requireNonNullElse(view.status().endedAttempts(), List.of());
  }

  public Optional<EndedAttempt> find(int number) {
    return all().stream().filter(ended -> ended.number() == number).findFirst();
  }

  /**
   * A line or two for each attempt but that with which the job finished, whose end is the job's.
   *
   * @param options those that a further command needs to find the job
   */
  public List<String> lines(String options) {
    AttemptStatus latest = view.status().attempt();
    return all().stream()
        .filter(ended -> !view.hasFinished() || latest == null || ended.number() < latest.number())
        .<String>mapMulti(
            (ended, lines) -> {
              lines.accept(describe(ended));
              if (ended.logsKept()) {
                lines.accept(
                    "  Its output: rankwire logs %s --attempt %d%s"
                        .formatted(view.name(), ended.number(), options));
              }
            })
        .toList();
  }

  public static String describe(EndedAttempt ended) {
    return "Attempt %d ended (%s): %s".formatted(ended.number(), ended.reason(), ended.message());
  }
}

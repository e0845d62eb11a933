package dev.rankwire.cli.jobs;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.Outcomes;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.cluster.SelectionWatch;
import dev.rankwire.cli.text.DurationOption;
import dev.rankwire.cli.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire wait}. */
@Command(
    name = "wait",
    description =
        "Waits until all the jobs have succeeded or one has failed, and prints a line for each.")
public final class WaitCommand extends ClusterCommand {
  @Parameters(paramLabel = "JOB", arity = "0..*", description = "The jobs' names.")
  List<String> names = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "In place of names: the jobs with these labels, as in rankwire.dev/sweep=heat.")
  @Nullable String selector;

  @Option(names = "--keep-going", description = "After a failure, waits for the other jobs too.")
  boolean keepGoing;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = DurationOption.class,
      description = "Gives up after this time, as in 10m, and exits with 124.")
  @Nullable Duration timeout;

  @Override
  protected int run() throws InterruptedException {
    if (names.isEmpty() == (selector == null)) {
      throw CommandException.refused("choose the jobs in one way: by name, or with -l");
    }
    Selection selection =
        selector == null ? Selection.named(jobs(), names) : Selection.labelled(jobs(), selector);
    Instant deadline =
        Instant.now().plus(timeout == null ? ChronoUnit.MILLENNIA.getDuration() : timeout);
    try (SelectionWatch watch = new SelectionWatch(jobs(), selection)) {
      Outcomes outcomes = new Outcomes(watch.now());
      while (!isKnown(outcomes) && Instant.now().isBefore(deadline)) {
        watch.awaitChange(Duration.between(Instant.now(), deadline));
        outcomes = new Outcomes(watch.now());
      }
      System.out.print(outcomes.render());
      if (!isKnown(outcomes)) {
        Words.remark("the time ran out with " + outcomes.counts());
        return CommandException.TIMED_OUT;
      } else if (!outcomes.allOver()) {
        Words.remark(outcomes.counts() + ". To wait for the others, add --keep-going.");
      }
      return outcomes.allSucceeded() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  private boolean isKnown(Outcomes outcomes) {
    return outcomes.allOver() || (outcomes.anyFailed() && !keepGoing);
  }
}

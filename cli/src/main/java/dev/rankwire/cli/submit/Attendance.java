package dev.rankwire.cli.submit;

import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.Outcomes;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.files.JobFetch;
import dev.rankwire.cli.files.Results;
import dev.rankwire.cli.logs.Followers;
import dev.rankwire.cli.logs.JobLogs;
import dev.rankwire.cli.logs.JobProgress;
import dev.rankwire.cli.logs.LinePrinter;
import dev.rankwire.cli.logs.LogLine;
import dev.rankwire.cli.logs.ProfileFilter;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/**
 * Stays with submitted jobs: shows their output, and fetches their results.
 *
 * @param options those that a further command needs to find the jobs
 */
record Attendance(Jobs jobs, Results results, boolean prefix, String options) {
  /** Returns the exit status. */
  int attend(MpiJob job, @Nullable ProfileFile page) throws InterruptedException {
    JobView first = JobView.of(job, List.of());
    Words.remark("created " + Jobs.titleOf(job));
    onSignalSay("the job goes on", first.name());
    JobProgress progress = new JobProgress();
    JobView ended;
    boolean fetched;
    try (JobFetch fetch = results.fromPodsOf(jobs, first)) {
      LinePrinter printer = new LinePrinter(Set.of(), prefix, false);
      ended = follow(first, fetch, new ProfileFilter(page, printer), progress::note);
      progress.note(ended);
      fetched = fetch.finish(ended);
    }
    if (page != null) {
      page.write(ended.name());
    }
    fetched &= results.fromVolumes(jobs);
    if (ended.phase() != Phase.Succeeded) {
      Words.remark(
          "failed: " + ended.message() + ". See rankwire why " + ended.name() + options + ".");
      return exitStatusOf(ended.status());
    }
    String transports = String.join(", ", ended.transports());
    Words.remark(
        "succeeded"
            + (transports.isEmpty() ? "" : ", over " + transports)
            + (fetched ? "" : ", but not all results were fetched"));
    return fetched ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** Waits for every job, also after one has failed. Returns the exit status. */
  int attend(Selection sweep) throws InterruptedException {
    Words.remark(
        "created %s with the label %s"
            .formatted(Words.count(sweep.jobs().size(), "job"), sweep.selector()));
    onSignalSay("the jobs go on", "-l " + sweep.selector());
    AtomicReference<String> said = new AtomicReference<>("");
    Consumer<Outcomes> progress =
        outcomes -> {
          String counts = outcomes.counts();
          if (!counts.equals(said.getAndSet(counts))) {
            Words.remark(counts);
          }
        };
    Followers.Ending ending =
        new Followers(jobs, sweep)
            .run(
                job -> {
                  try (JobFetch fetch = results.fromPodsOfOneAmong(jobs, job, sweep.selector())) {
                    LinePrinter printer = new LinePrinter(Set.of(), prefix, false, job.name());
                    return fetch.finish(follow(job, fetch, printer, _ -> {}));
                  }
                },
                progress);
    boolean fetched = results.fromVolumes(jobs) && ending.whole();
    System.out.print(ending.outcomes().render());
    return ending.outcomes().allSucceeded() && fetched ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private JobView follow(
      JobView job, JobFetch fetch, Consumer<LogLine> printer, Consumer<JobView> progress)
      throws InterruptedException {
    if (job.podCount() > JobLogs.MAX_PODS) {
      Words.remark("showing the output of the first " + JobLogs.MAX_PODS + " pods only");
    }
    // Every pod's agent says the same, and the job's status says it once.
    Consumer<LogLine> sink =
        line -> {
          if (!line.isRemark()) {
            printer.accept(line);
          }
        };
    return new JobLogs(jobs, pod -> pod.index() < JobLogs.MAX_PODS, -1, fetch.before(sink))
        .follow(job.resource(), progress.andThen(_ -> fetch.requireNoFailure()))
        .view();
  }

  /** The command ends by halting, so only a signal runs the hook. */
  private void onSignalSay(String news, String which) {
    String address = which + options;
    String text =
        "%s. See rankwire logs -f %s, or rankwire delete %s.%s"
            .formatted(
                news, address, address, results.isEmpty() ? "" : " " + results.advice(which));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Words.remark(text)));
  }

  private static int exitStatusOf(MpiJobStatus failed) {
    if (Reason.of(failed.reason()) == Reason.DeadlineExceeded) {
      return CommandException.TIMED_OUT;
    }
    Integer status = failed.failure() == null ? null : failed.failure().exitCode();
    return status == null || status < 1 || status > 255 ? ExitCode.SOFTWARE : status;
  }
}

package dev.rankwire.cli.files;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.logs.Followers;
import dev.rankwire.cli.logs.JobProgress;
import dev.rankwire.cli.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire fetch}. */
@Command(
    name = "fetch",
    description =
        "Waits for a job's end, and brings its results home: from a volume, or from pods that were"
            + " submitted with --fetch.")
public final class FetchCommand extends ClusterCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = "The job's name, unless there is -l.")
  String first = "";

  @Parameters(
      index = "1..*",
      paramLabel = "REMOTE[:LOCAL]",
      description = "A file or folder in the pods, and the folder here that gets it.")
  List<String> rest = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "In place of a name: the jobs of a sweep. Each gets a folder in LOCAL.")
  @Nullable String selector;

  @Override
  protected int run() throws InterruptedException {
    List<String> paths =
        selector == null ? rest : Stream.concat(Stream.of(first), rest.stream()).toList();
    if (paths.isEmpty()) {
      throw CommandException.refused("say what to fetch, as in: rankwire fetch heat /data/out:out");
    }
    Selection selection =
        selector == null
            ? Selection.named(jobs(), List.of(first))
            : Selection.labelled(jobs(), selector);
    JobView job = JobView.of(selection.jobs().getFirst(), List.of());
    Results results = new Results(paths, job, clusterOptions().asTyped());
    if (selector == null) {
      results.requireHold(job);
    }
    jobs().requireRightToExec("fetching results");
    results.requireWritableFolders();
    if (!job.hasFinished()) {
      Words.remark("waiting for the ranks to end");
    }
    boolean whole =
        new Followers(jobs(), selection).run(view -> fromPods(results, view), _ -> {}).whole();
    return results.fromVolumes(jobs()) && whole ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private boolean fromPods(Results results, JobView job) throws InterruptedException {
    if (!results.needsPods()) {
      return true;
    }
    results.requireHold(job);
    try (JobFetch fetch =
        selector == null
            ? results.fromPodsOf(jobs(), job)
            : results.fromPodsOfOneAmong(jobs(), job, selector)) {
      return fetch.followQuietly(new JobProgress()::noteDelays);
    }
  }
}

package dev.rankwire.cli.why;

import dev.rankwire.agent.inquiry.Inquiry;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.AttemptHistory;
import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire why}. */
@Command(
    name = "why",
    description =
        "Explains a job that is pending, has failed or is stuck. With no JOB, explains those that"
            + " run on this machine.")
public final class WhyCommand extends ClusterCommand {
  @Parameters(paramLabel = "JOB", arity = "0..1", description = "The name of a job on the cluster.")
  @Nullable String name;

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "The process of one rankwire run or mpiexec on this machine.")
  @Nullable Long pid;

  @Override
  protected int run() throws InterruptedException {
    if (name == null) {
      return explainLocalJobs();
    } else if (pid != null) {
      throw CommandException.refused("--pid is for a job on this machine, so it takes no JOB");
    }
    JobView view = viewOf(name);
    AttemptStatus attempt = view.status().attempt();
    if (view.isObserved()
        && attempt != null
        && attempt.stage() == AttemptStatus.Stage.Running
        && view.reason() != Reason.AwaitingContainers) {
      new AttemptHistory(view).lines(clusterOptions().asTyped()).forEach(WhyCommand::print);
      view.warnings().forEach(warning -> print("Warning: " + warning));
      return explain(
          view.name(),
          new PodInquiry(jobs(), view),
          view.placesRanks()
              ? ""
              : ". Its command may be between two runs of mpirun, or before the first.");
    }
    new StatusExplanation(view, jobs()::eventsOf, jobs()::isBound, clusterOptions().asTyped())
        .lines()
        .forEach(WhyCommand::print);
    return ExitCode.OK;
  }

  /** A job that {@code rankwire run} runs has a name too, and no cluster knows it. */
  private JobView viewOf(String job) {
    try {
      return jobs().view(job);
    } catch (CommandException e) {
      throw e.followedBy("For a job on this machine, leave out the name.");
    }
  }

  private int explainLocalJobs() throws InterruptedException {
    int status = ExitCode.OK;
    for (LocalInquiry job : LocalInquiry.find(pid, "why")) {
      status = Math.max(status, explain(job.title(), job, ""));
    }
    return status;
  }

  private static int explain(String title, Inquiry inquiry, String excuse)
      throws InterruptedException {
    List<String> lines = inquiry.diagnose();
    if (lines.isEmpty()) {
      Words.remark("no rank of " + title + " answered" + excuse);
      return ExitCode.SOFTWARE;
    }
    print(title + " is running:");
    lines.forEach(WhyCommand::print);
    return ExitCode.OK;
  }

  private static void print(String line) {
    System.out.println(Words.plain(line));
  }
}

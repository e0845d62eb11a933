package dev.rankwire.cli.why;

import dev.rankwire.cli.cluster.ClusterCommand;
import dev.rankwire.cli.text.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code rankwire why}. */
@Command(name = "why", description = "Explains a job that is pending or has failed.")
public final class WhyCommand extends ClusterCommand {
  @Parameters(paramLabel = "JOB", description = "The job's name.")
  String name = "";

  @Override
  protected int run() {
    new StatusAccount(jobs().view(name), jobs()::eventsOf, clusterOptions().asTyped())
        .lines()
        .forEach(line -> System.out.println(Words.plain(line)));
    return ExitCode.OK;
  }
}

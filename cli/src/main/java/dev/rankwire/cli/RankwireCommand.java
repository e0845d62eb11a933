package dev.rankwire.cli;

import dev.rankwire.cli.completion.CompletionCommand;
import dev.rankwire.cli.files.FetchCommand;
import dev.rankwire.cli.inspect.DebugCommand;
import dev.rankwire.cli.inspect.ExecCommand;
import dev.rankwire.cli.inspect.ProfileCommand;
import dev.rankwire.cli.inspect.RecordCommand;
import dev.rankwire.cli.inspect.ThreadsCommand;
import dev.rankwire.cli.inspect.TopCommand;
import dev.rankwire.cli.jobs.ConvertCommand;
import dev.rankwire.cli.jobs.DeleteCommand;
import dev.rankwire.cli.jobs.ListCommand;
import dev.rankwire.cli.jobs.RerunCommand;
import dev.rankwire.cli.jobs.ResumeCommand;
import dev.rankwire.cli.jobs.StatusCommand;
import dev.rankwire.cli.jobs.SuspendCommand;
import dev.rankwire.cli.jobs.ValidateCommand;
import dev.rankwire.cli.jobs.WaitCommand;
import dev.rankwire.cli.logs.LogsCommand;
import dev.rankwire.cli.run.RunCommand;
import dev.rankwire.cli.submit.SubmitCommand;
import dev.rankwire.cli.why.WhyCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The top of the command tree, which also lists the commands that picocli never runs. */
@Command(
    name = "rankwire",
    description = "Runs MPI jobs, on this machine or on Kubernetes.",
    footerHeading = "%nTo start:%n",
    footer = {
      "  rankwire mpiexec -n 4 java Pi.java   four ranks on this machine",
      "  rankwire submit Pi.java --pods 4     the same on your cluster",
      "  rankwire why [JOB]                   if it does not get on"
    },
    mixinStandardHelpOptions = true,
    subcommands = {
      RunCommand.class,
      ValidateCommand.class,
      ConvertCommand.class,
      SubmitCommand.class,
      ListCommand.class,
      StatusCommand.class,
      LogsCommand.class,
      WaitCommand.class,
      FetchCommand.class,
      WhyCommand.class,
      TopCommand.class,
      ExecCommand.class,
      ThreadsCommand.class,
      RecordCommand.class,
      ProfileCommand.class,
      DebugCommand.class,
      SuspendCommand.class,
      ResumeCommand.class,
      RerunCommand.class,
      DeleteCommand.class,
      CompletionCommand.class,
      CommandLine.HelpCommand.class
    })
final class RankwireCommand {
  @Command(description = "Prints the version of this command.", mixinStandardHelpOptions = true)
  private record Version(CommandLine top) implements Runnable {
    @Override
    public void run() {
      top.printVersionHelp(System.out);
    }
  }

  private RankwireCommand() {}

  static int execute(String[] args) {
    return Grammar.execute(commands(), args);
  }

  static CommandLine commands() {
    CommandLine commands = new CommandLine(new RankwireCommand()).setExpandAtFiles(false);
    commands
        .getCommandSpec()
        .version("Rankwire " + RankwireCommand.class.getPackage().getImplementationVersion());
    list(commands, "mpiexec", "Runs N ranks of a command on this machine. See mpiexec --help.");
    list(commands, "mpjrun", "Runs a program written for MPJ Express. See mpjrun --help.");
    list(commands, "bench", "Measures messages, collectives and windows. See bench --help.");
    list(commands, "javac", "Runs javac with the package mpi visible: with --mpj, MPJ Express's.");
    list(commands, "mpicc", "Runs cc with Rankwire's mpi.h and libmpi.so.12.");
    list(commands, "mpicxx", "Runs c++ with Rankwire's mpi.h and libmpi.so.12.");
    list(commands, "doctor", "Checks RDMA on this machine or in this pod, and names remedies.");
    list(commands, "info", "Lists the runtime's settings and counters. See info --help.");
    list(commands, "home", "Prints the folder of the distribution, a JDK with the package mpi.");
    commands.addSubcommand("version", new Version(commands));
    return commands;
  }

  private static void list(CommandLine commands, String name, String description) {
    CommandSpec spec = CommandSpec.create();
    spec.usageMessage().description(description);
    commands.addSubcommand(name, spec);
  }
}

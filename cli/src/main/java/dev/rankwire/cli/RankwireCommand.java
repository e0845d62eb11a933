package dev.rankwire.cli;

import dev.rankwire.cli.run.RunCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The top of the command tree, which also lists the commands that picocli never runs. */
@Command(
    name = "rankwire",
    description = "Runs MPI jobs.",
    mixinStandardHelpOptions = true,
    subcommands = {RunCommand.class, CommandLine.HelpCommand.class})
final class RankwireCommand {
  private RankwireCommand() {}

  static int execute(String[] args) {
    CommandLine commands = new CommandLine(new RankwireCommand()).setExpandAtFiles(false);
    commands
        .getCommandSpec()
        .version("Rankwire " + RankwireCommand.class.getPackage().getImplementationVersion());
    list(commands, "mpiexec", "Runs N ranks of a command on this machine. See mpiexec --help.");
    list(commands, "javac", "Runs javac with the package mpi visible.");
    list(commands, "doctor", "Checks RDMA on this machine or in this pod, and names remedies.");
    list(commands, "info", "Lists the runtime's settings and counters. See info --help.");
    list(commands, "home", "Prints the folder of the distribution, a JDK with the package mpi.");
    return commands.execute(args);
  }

  private static void list(CommandLine commands, String name, String description) {
    CommandSpec spec = CommandSpec.create();
    spec.usageMessage().description(description);
    commands.addSubcommand(name, spec);
  }
}

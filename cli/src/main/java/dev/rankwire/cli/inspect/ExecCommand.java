package dev.rankwire.cli.inspect;

import dev.rankwire.agent.inspect.InspectMain.Task;
import dev.rankwire.agent.process.Descriptor;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rankwire exec}. */
@Command(
    name = "exec",
    description = "Runs a command or a shell beside one rank, with its folder and variables.",
    customSynopsis = "rankwire exec [OPTION...] [JOB] [-- COMMAND...]",
    showEndOfOptionsDelimiterInUsageHelp = true)
public final class ExecCommand extends OneRankCommand {
  private static final List<String> SHELL =
      List.of("sh", "-c", "command -v bash >/dev/null && exec bash; exec sh");

  @Parameters(paramLabel = "JOB", description = JOB_HELP + " The command follows it, after --.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-i", "-t"},
      hidden = true,
      description = "Ignored: kubectl's users type them.")
  boolean asInKubectl;

  @Override
  int inspect() throws IOException, InterruptedException {
    List<String> typed = Objects.requireNonNull(spec).commandLine().getParseResult().originalArgs();
    int afterDashes = typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0;
    boolean named = words.size() > afterDashes;
    List<String> given = words.subList(named ? 1 : 0, words.size());
    List<String> command = given.isEmpty() ? SHELL : given;
    RankHost host = find(named ? words.getFirst() : null).hostOf(rank);

    List<String> arguments = new ArrayList<>(List.of(Integer.toString(rank)));
    if (Descriptor.STANDARD_INPUT.isTerminal() && Descriptor.STANDARD_OUTPUT.isTerminal()) {
      arguments.add(Objects.requireNonNullElse(System.getenv("TERM"), "xterm"));
      arguments.addAll(command);
      return host.runOnTerminal(arguments);
    }
    arguments.addAll(command);
    try (Session session = host.start(Task.EXEC, arguments, RankHost.PATIENT)) {
      session.feed(System.in);
      session.output().transferTo(new FileOutputStream(FileDescriptor.out));
      return session.awaitStatus();
    }
  }
}

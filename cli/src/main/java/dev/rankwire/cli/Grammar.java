package dev.rankwire.cli;

import dev.rankwire.cli.completion.Candidates;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.InvalidJobException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The parts of kubectl's grammar and manners that picocli has to be taught. */
final class Grammar {
  private static final Pattern CLUSTER_OPTION =
      Pattern.compile("(-n|--namespace|--context|--kubeconfig|--as)(=.*)?");

  private Grammar() {}

  /** Runs the command that {@code args} name, and returns its exit status. */
  static int execute(CommandLine commands, String[] args) {
    if (args.length > 0 && args[0].equals("__complete")) {
      Candidates.of(commands, commandFirst(List.of(args).subList(1, args.length)))
          .forEach(System.out::println);
      return ExitCode.OK;
    }
    return commands
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler((mistake, _) -> refuse(mistake))
        .setExecutionExceptionHandler((failure, _, _) -> report(failure))
        .execute(commandFirst(List.of(args)).toArray(String[]::new));
  }

  /** kubectl takes {@code -n NAME} and its like before the command, too. */
  static List<String> commandFirst(List<String> words) {
    int command = 0;
    while (command < words.size() && CLUSTER_OPTION.matcher(words.get(command)).matches()) {
      command += words.get(command).contains("=") ? 1 : 2;
    }
    List<String> ordered = new ArrayList<>(words);
    if (command < words.size()) {
      ordered.addFirst(ordered.remove(command));
    }
    return ordered;
  }

  private static int refuse(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    if (command.getParent() == null) {
      Words.remark(String.valueOf(mistake.getMessage()));
      if (!UnmatchedArgumentException.printSuggestions(mistake, System.err)) {
        command.usage(System.err);
      }
    } else {
      Words.remark(
          "%s. See %s --help."
              .formatted(mistake.getMessage(), command.getCommandSpec().qualifiedName()));
    }
    return ExitCode.USAGE;
  }

  private static int report(Exception failure) throws Exception {
    switch (failure) {
      case CommandException known -> {
        Words.remark(String.valueOf(known.getMessage()));
        return known.status();
      }
      case InvalidJobException _, InvalidPathException _ -> {
        Words.remark(String.valueOf(failure.getMessage()));
        return ExitCode.USAGE;
      }
      case IOException _ -> {
        Words.remark(failure.toString());
        return ExitCode.SOFTWARE;
      }
      default -> throw failure;
    }
  }
}

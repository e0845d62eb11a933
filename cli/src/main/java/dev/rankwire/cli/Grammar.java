package dev.rankwire.cli;

import dev.rankwire.cli.completion.Candidates;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.InvalidJobException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The parts of kubectl's grammar and manners that picocli has to be taught. */
final class Grammar {
  private static final Pattern CLUSTER_OPTION =
      Pattern.compile("-n|--namespace|--context|--kubeconfig|--as");
  private static final Pattern WITH_ITS_VALUE = Pattern.compile("-n.+|(" + CLUSTER_OPTION + ")=.*");

  private Grammar() {}

  /** Runs the command that {@code args} name, and returns its exit status. */
  static int execute(CommandLine commands, String[] args) {
    if (args.length > 0 && args[0].equals("__complete")) {
      Candidates.of(commands, toComplete(List.of(args).subList(1, args.length)))
          .forEach(System.out::println);
      return ExitCode.OK;
    }
    int status =
        commands
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .setParameterExceptionHandler((mistake, _) -> refuse(mistake))
            .setExecutionExceptionHandler((failure, _, _) -> report(failure))
            .execute(commandFirst(List.of(args)).toArray(String[]::new));
    if (System.out.checkError() && status == ExitCode.OK) {
      Words.remark("cannot write to standard output");
      return ExitCode.SOFTWARE;
    }
    return status;
  }

  /** kubectl takes {@code -n NAME} and its like before the command, too. */
  static List<String> commandFirst(List<String> words) {
    int command = indexOfCommand(words);
    List<String> ordered = new ArrayList<>(words);
    if (command < words.size()) {
      ordered.addFirst(ordered.remove(command));
    }
    return ordered;
  }

  /** The word that is being typed stays last, whatever comes before it. */
  static List<String> toComplete(List<String> words) {
    if (indexOfCommand(words) < words.size() - 1) {
      return commandFirst(words);
    } else if (indexOfCommand(words) == words.size() - 1 && !words.getLast().startsWith("-")) {
      return List.of(words.getLast());
    }
    // No command has been named yet, and any of those for clusters has these options.
    return words.isEmpty() ? words : Stream.concat(Stream.of("why"), words.stream()).toList();
  }

  private static int indexOfCommand(List<String> words) {
    int index = 0;
    while (index < words.size()) {
      if (CLUSTER_OPTION.matcher(words.get(index)).matches()) {
        index += 2;
      } else if (WITH_ITS_VALUE.matcher(words.get(index)).matches()) {
        index++;
      } else {
        break;
      }
    }
    return index;
  }

  private static int refuse(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    if (command.getParent() == null) {
      Words.remark(String.valueOf(mistake.getMessage()));
      if (!UnmatchedArgumentException.printSuggestions(mistake, System.err)) {
        command.usage(System.err);
      }
    } else {
      boolean mayBeTheProgramsOwn =
          mistake instanceof UnmatchedArgumentException
              && command.getCommandSpec().usageMessage().showEndOfOptionsDelimiterInUsageHelp();
      Words.remark(
          "%s. %sSee %s --help."
              .formatted(
                  mistake.getMessage(),
                  mayBeTheProgramsOwn ? "Put -- before the program's own options. " : "",
                  command.getCommandSpec().qualifiedName()));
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
      case IOException _, UncheckedIOException _ -> {
        Words.remark(failure.toString());
        return ExitCode.SOFTWARE;
      }
      default -> throw failure;
    }
  }
}

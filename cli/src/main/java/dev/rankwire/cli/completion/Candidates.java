package dev.rankwire.cli.completion;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Answers {@code rankwire __complete WORD...}, in the form that kubectl expects of a plugin. */
public final class Candidates {
  /** Cobra's directives, of which one ends the answer. */
  private static final String FILES = ":0";

  private static final String NO_FILES = ":4";

  private Candidates() {}

  /** What may stand in place of the last word, which may be empty. */
  public static List<String> of(CommandLine top, List<String> words) {
    String last = words.isEmpty() ? "" : words.getLast();
    List<String> found =
        all(top, words.subList(0, Math.max(0, words.size() - 1)), last)
            .filter(candidate -> candidate.startsWith(last))
            .sorted()
            .toList();
    return Stream.concat(found.stream(), Stream.of(found.isEmpty() ? FILES : NO_FILES)).toList();
  }

  private static Stream<String> all(CommandLine top, List<String> before, String last) {
    if (before.isEmpty() || before.equals(List.of("help"))) {
      return top.getSubcommands().keySet().stream();
    }
    CommandLine command = top.getSubcommands().get(before.getFirst());
    if (command == null) {
      return Stream.empty();
    }
    CommandSpec spec = command.getCommandSpec();
    OptionSpec pending = spec.optionsMap().get(before.getLast());
    if (pending != null && pending.arity().min() > 0) {
      return valuesOf(pending, before);
    } else if (last.startsWith("-")) {
      return spec.options().stream()
          .filter(option -> !option.hidden())
          .flatMap(option -> Stream.of(option.names()));
    }
    return spec.positionalParameters().stream().limit(1).flatMap(first -> valuesOf(first, before));
  }

  private static Stream<String> valuesOf(ArgSpec argument, List<String> before) {
    if (argument.completionCandidates() != null) {
      return StreamSupport.stream(argument.completionCandidates().spliterator(), false);
    } else if (!argument.paramLabel().equals("JOB")) {
      return Stream.empty();
    }
    try {
      ClusterOptions cluster = new ClusterOptions();
      new CommandLine(cluster)
          .setExpandAtFiles(false)
          .setUnmatchedArgumentsAllowed(true)
          .parseArgs(before.toArray(String[]::new));
      return cluster.connect().list(false, "").stream().map(job -> job.getMetadata().getName());
    } catch (CommandException | KubernetesClientException | ParameterException e) {
      // A shell has no place for an error, and the command itself will give it.
      return Stream.empty();
    }
  }
}

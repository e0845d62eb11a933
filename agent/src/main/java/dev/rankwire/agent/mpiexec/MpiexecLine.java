package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.TimeLimit;
import dev.rankwire.agent.cpu.Binding;
import dev.rankwire.agent.mpirun.PodFolder;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.agent.rank.PodPlan.Program;
import dev.rankwire.agent.rank.RankLibrary;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.Survival;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed {@code mpiexec} command line, in the spellings of MPICH and of Open MPI. */
final class MpiexecLine {
  static final int MAX_RANKS = 4096;
  private static final int MAX_RANKS_IN_PODS = 10_000_000;

  /** One program, between colons. */
  private static final class Part {
    final List<String> words = new ArrayList<>();
    final Map<String, String> variables = new LinkedHashMap<>();
    int ranks;
    @Nullable String folder;
  }

  private final Deque<String> rest;
  private final Map<String, String> environment;
  private final List<Part> parts = new ArrayList<>();
  private final Set<String> exported = new HashSet<>();
  private final int maxRanks;
  private int ranksPerHost;
  private @Nullable String profile;
  private @Nullable TimeLimit timeLimit;
  private boolean tagOutput;
  private boolean help;

  /** Both arguments are {@link RawText}. Throws {@link UsageException}. */
  MpiexecLine(List<String> words, Map<String, String> inherited) {
    rest = new ArrayDeque<>(words);
    environment = new LinkedHashMap<>(inherited);
    maxRanks = PodFolder.of(inherited).isPresent() ? MAX_RANKS_IN_PODS : MAX_RANKS;
    do {
      parts.add(readPart());
    } while (!help && rest.poll() != null);
  }

  boolean asksForHelp() {
    return help;
  }

  /** The page that {@code --profile} asks for, or null. */
  @Nullable String profile() {
    return profile;
  }

  /** Sets a variable for every rank. */
  void set(String name, String value) {
    environment.put(name, value);
  }

  /** The option's, or else the variable's. Throws {@link UsageException}. */
  TimeLimit timeLimit() {
    String inherited = environment.getOrDefault(TimeLimit.VARIABLE, "");
    return timeLimit != null
        ? timeLimit
        : timeLimit(TimeLimit.VARIABLE, inherited.isEmpty() ? "0" : inherited);
  }

  boolean tagsOutput() {
    return tagOutput;
  }

  /** The value of {@code -ppn}, or 0. */
  int ranksPerHost() {
    return ranksPerHost;
  }

  /** Whether {@code -x} names that variable with no value. */
  boolean exports(String name) {
    return exported.contains(name);
  }

  /** The programs of a job on this machine alone. */
  List<Program> programs() {
    List<Program> programs = programs(Math.max(1, ranksPerHost));
    if (programs.stream().mapToLong(Program::ranks).sum() > MAX_RANKS) {
      throw new UsageException("one machine can run at most " + MAX_RANKS + " ranks");
    }
    return programs;
  }

  /** A program with no {@code -n} has {@code allSlots} ranks if it is alone. */
  List<Program> programs(int allSlots) {
    List<Program> programs = new ArrayList<>();
    int unstated = parts.size() == 1 ? allSlots : Math.max(1, ranksPerHost);
    for (Part part : parts) {
      Map<String, String> variables = new LinkedHashMap<>(environment);
      variables.putAll(part.variables);
      int ranks = part.ranks > 0 ? part.ranks : unstated;
      programs.add(new Program(new Command(part.words, variables, part.folder), ranks));
    }
    return programs;
  }

  private Part readPart() {
    Part part = new Part();
    while (!help && !rest.isEmpty() && rest.element().startsWith("-")) {
      String option = rest.remove();
      if (option.equals("--")) {
        break;
      }
      readOption(option, part);
    }
    while (!rest.isEmpty() && !rest.element().equals(":")) {
      part.words.add(rest.remove());
    }
    if (part.words.isEmpty() && !help) {
      throw new UsageException(
          parts.isEmpty() ? "there is no command to run" : "a command must follow ':'");
    }
    return part;
  }

  private void readOption(String option, Part part) {
    if (option.startsWith("--profile=") || option.startsWith("-profile=")) {
      profile = option.substring(option.indexOf('=') + 1);
      return;
    }
    if (option.startsWith("--library=")) {
      environment.put(RankEnvironment.LIBRARY, library(option.substring(option.indexOf('=') + 1)));
      return;
    }
    if (option.matches("(?s)--?timeout=.*")) {
      timeLimit = timeLimit("--timeout", option.substring(option.indexOf('=') + 1));
      return;
    }
    switch (option.substring(option.startsWith("--") ? 2 : 1)) {
      case "n", "np" -> part.ranks = count(option);
      case "ppn" -> ranksPerHost = count(option);
      case "wdir" -> part.folder = value(option);
      case "x" -> export(value(option));
      case "genv" -> readVariable(option, environment);
      case "env" -> readVariable(option, part.variables);
      case "tag-output", "prepend-rank", "l" -> tagOutput = true;
      case "bind-to" -> environment.put(Binding.VARIABLE, binding(option).name());
      case "library" -> environment.put(RankEnvironment.LIBRARY, library(value(option)));
      case "timeout" -> timeLimit = timeLimit(option, value(option));
      case "survive" -> environment.put(Survival.VARIABLE, Survival.CONTINUE);
      case "oversubscribe", "allow-run-as-root" -> {} // Neither needs asking for.
      case "profile" ->
          profile =
              !rest.isEmpty() && ProfileFile.namesAPage(rest.element())
                  ? rest.remove()
                  : ProfileFile.DEFAULT_NAME;
      case "h", "help" -> help = true;
      default -> throw new UsageException("there is no option " + RawText.readable(option));
    }
  }

  private void export(String setting) {
    if (setting.contains("=")) {
      assign(setting, environment);
    } else {
      exported.add(setting);
    }
  }

  private void readVariable(String option, Map<String, String> variables) {
    String name = value(option);
    assign(name.contains("=") ? name : name + "=" + value(option + " " + name), variables);
  }

  private static void assign(String setting, Map<String, String> variables) {
    int equals = setting.indexOf('=');
    if (equals == 0) {
      throw new UsageException("'" + RawText.readable(setting) + "' names no variable");
    }
    variables.put(
        AgentContract.carrierOf(setting.substring(0, equals)), setting.substring(equals + 1));
  }

  private Binding binding(String option) {
    String text = value(option);
    return Binding.ofOption(text)
        .orElseThrow(
            () ->
                new UsageException(
                    "%s needs one of %s, not '%s'"
                        .formatted(option, Binding.CHOICES, RawText.readable(text))));
  }

  private static String library(String text) {
    for (String name : List.of(RankLibrary.RANKWIRE, RankLibrary.IMAGE)) {
      if (name.equalsIgnoreCase(text)) {
        return name;
      }
    }
    throw new UsageException(
        "--library needs rankwire or image, not '" + RawText.readable(text) + "'");
  }

  /** MPICH's users write -1 for no limit. */
  private static TimeLimit timeLimit(String source, String text) {
    if (!text.matches("[0-9]{1,9}|-1")) {
      throw new UsageException(
          "%s needs a number of seconds, or 0 for no limit, not '%s'"
              .formatted(source, RawText.readable(text)));
    }
    return new TimeLimit(Math.max(0, Integer.parseInt(text)));
  }

  private int count(String option) {
    String text = value(option);
    try {
      int count = Integer.parseInt(text);
      if (count >= 1 && count <= maxRanks) {
        return count;
      }
    } catch (NumberFormatException e) {
      // Reported below, like a number out of range.
    }
    throw new UsageException(
        option
            + " needs a number from 1 to "
            + maxRanks
            + ", not '"
            + RawText.readable(text)
            + "'");
  }

  private String value(String option) {
    if (rest.isEmpty()) {
      throw new UsageException(RawText.readable(option) + " needs a value");
    }
    return rest.remove();
  }
}

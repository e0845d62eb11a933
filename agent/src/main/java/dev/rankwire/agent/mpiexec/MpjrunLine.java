package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.MpjPrograms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A command line of MPJ Express's {@code mpjrun.sh}, in {@link RawText}. As there, that script's
 * own flags count also after the program's name.
 */
final class MpjrunLine {
  private static final Set<String> DEVICES =
      Set.of("multicore", "niodev", "hybdev", "mxdev", "native");

  private final Deque<String> rest;
  private final String folder;
  private final List<String> forMpiexec = new ArrayList<>();
  private final List<String> forJava = new ArrayList<>();
  private final List<String> classPath = new ArrayList<>();
  private final List<String> program = new ArrayList<>();
  private @Nullable String ranks;
  private boolean namesMachines;
  private boolean help;

  /** {@code folder} is the one that it was typed in. Throws {@link UsageException}. */
  MpjrunLine(List<String> words, String folder) {
    this.rest = new ArrayDeque<>(words);
    this.folder = folder;
    while (!rest.isEmpty() && !help) {
      read(rest.remove());
    }
    if (program.isEmpty() && !help) {
      throw new UsageException("there is no class or -jar to run");
    } else if (program.contains(":")) {
      throw new UsageException("a colon alone cannot be a program's argument");
    }
  }

  boolean asksForHelp() {
    return help;
  }

  boolean namesMachines() {
    return namesMachines;
  }

  /**
   * The same as a line of {@code mpiexec}, to which 0 for {@code defaultRanks} leaves the count.
   */
  List<String> mpiexecWords(int defaultRanks, String inheritedClassPath) {
    List<String> words = new ArrayList<>(forMpiexec);
    if (ranks != null || defaultRanks > 0) {
      words.addAll(List.of("-np", ranks != null ? ranks : Integer.toString(defaultRanks)));
    }
    List<String> path = new ArrayList<>(classPath);
    path.add(folder);
    if (!inheritedClassPath.isEmpty()) {
      path.add(inheritedClassPath);
    }
    words.addAll(List.of("--", "java"));
    words.addAll(forJava);
    words.addAll(List.of("-cp", String.join(":", path), MpjPrograms.MAIN));
    words.addAll(program);
    return words;
  }

  private void read(String word) {
    switch (word) {
      case "-np" -> ranks = value(word);
      case "-wdir" -> forMpiexec.addAll(List.of(word, value(word)));
      case "-cp", "-classpath" -> classPath.add(value(word));
      case "-dev" -> chooseDevice(value(word));
      case "-machinesfile" -> {
        value(word);
        namesMachines = true;
      }
      // These set up daemons and devices, which Rankwire does not have.
      case "-dport", "-sport", "-mpjport", "-psl", "-mxboardnum" -> value(word);
      case "-src", "-localloader" -> {}
      default -> {
        if (program.isEmpty()) {
          readBeforeProgram(word);
        } else {
          program.add(word);
        }
      }
    }
  }

  private void readBeforeProgram(String word) {
    switch (word) {
      case "-h", "-help", "--help" -> help = true;
      case "-jar" -> {
        String jar = value(word);
        program.addAll(List.of(word, jar.startsWith("/") ? jar : folder + "/" + jar));
      }
      case "-profile", "--profile" -> forMpiexec.add("--profile");
      case "--tag-output" -> forMpiexec.add(word);
      case "--timeout", "--bind-to" -> forMpiexec.addAll(List.of(word, value(word)));
      // These are java's, and their values would be taken for the class.
      case "--add-opens", "--add-exports", "--add-reads", "--add-modules", "--module-path", "-p" ->
          forJava.addAll(List.of(word, value(word)));
      case "--class-path" -> classPath.add(value(word));
      case "-debug" ->
          throw new UsageException("in place of -debug, start the job and use rankwire debug");
      case "-yarn" ->
          throw new UsageException("in place of -yarn, use rankwire submit --mpj for a cluster");
      default -> {
        if (word.startsWith("--profile=") || word.startsWith("--timeout=")) {
          forMpiexec.add(word);
        } else if (word.startsWith("-")) {
          forJava.add(word);
        } else {
          program.add(word);
        }
      }
    }
  }

  /** Rankwire chooses the transports, so this only sets what the program's arguments say. */
  private void chooseDevice(String device) {
    if (!DEVICES.contains(device)) {
      throw new UsageException(
          "-dev needs multicore, niodev, hybdev, mxdev or native, not '%s'"
              .formatted(RawText.readable(device)));
    }
    forJava.add("-Drankwire.mpj.device=" + (device.equals("multicore") ? "smpdev" : device));
  }

  private String value(String option) {
    if (rest.isEmpty()) {
      throw new UsageException(option + " needs a value");
    }
    return rest.remove();
  }
}

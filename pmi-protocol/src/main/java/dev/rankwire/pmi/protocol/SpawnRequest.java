package dev.rankwire.pmi.protocol;

import java.util.List;
import java.util.Map;

/**
 * What a rank asks its launcher to start as a new process group. One char is one byte, as in PMI.
 *
 * @param presets keys that the new group finds published, such as its parents' port
 */
public record SpawnRequest(List<Program> programs, Map<String, String> presets) {
  /** The preset that names the port on which the parents wait. MPICH chose the name. */
  public static final String PARENT_PORT = "PARENT_ROOT_PORT_NAME";

  /** Is 1 in the environment of a spawned rank. */
  public static final String SPAWNED_VARIABLE = "PMI_SPAWNED";

  public static final int MAX_PROGRAMS = 64;
  public static final int MAX_RANKS = 16 * 1024;

  /** The most that all texts may take, counting {@link #TEXT_BYTES} more for each. */
  public static final int MAX_BYTES = 48 * 1024;

  private static final int TEXT_BYTES = 16;

  /** A command with its arguments, how many ranks run it, and the pairs of its MPI info. */
  public record Program(List<String> words, int ranks, Map<String, String> hints) {}

  /** The size of the new group. Call it only on a request without an {@link #obstacle}. */
  public int size() {
    return programs.stream().mapToInt(Program::ranks).sum();
  }

  /** The limit that this request breaks, or the empty text. */
  public String obstacle() {
    if (programs.isEmpty() || programs.size() > MAX_PROGRAMS) {
      return "a spawn takes 1 to " + MAX_PROGRAMS + " commands";
    }
    long ranks = 0;
    long bytes = bytesOf(presets);
    for (Program program : programs) {
      if (program.ranks() < 0 || program.words().isEmpty()) {
        return "a command is missing, or its number of processes is negative";
      }
      if (program.words().stream().anyMatch(word -> word.indexOf(0) >= 0)) {
        return "a command or argument cannot hold the character NUL";
      }
      ranks += program.ranks();
      bytes += bytesOf(program.words()) + bytesOf(program.hints());
    }
    if (ranks < 1 || ranks > MAX_RANKS) {
      return "a spawn starts 1 to " + MAX_RANKS + " processes, not " + ranks;
    }
    return bytes > MAX_BYTES
        ? "the commands, arguments and infos exceed " + MAX_BYTES / 1024 + " KiB"
        : "";
  }

  private static long bytesOf(Map<String, String> pairs) {
    return bytesOf(List.copyOf(pairs.keySet())) + bytesOf(List.copyOf(pairs.values()));
  }

  private static long bytesOf(List<String> texts) {
    return texts.stream().mapToLong(text -> text.length() + TEXT_BYTES).sum();
  }
}

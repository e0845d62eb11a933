package dev.rankwire.agent.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A process or thread as {@code /proc/PID/stat} shows it.
 *
 * @param name the first 15 bytes of its program's name
 * @param state a letter, as in {@code ps}
 * @param exit how it ended, if it is a zombie
 */
public record ProcessStat(int pid, String name, char state, int parent, Exit exit) {
  /** Counted from the state, which is the third field. */
  private static final int EXIT_CODE_FIELD = 49;

  /** Empty if it has gone. */
  public static Optional<ProcessStat> of(int pid) {
    String text = read(pid, "stat");
    int nameEnd = text.lastIndexOf(')');
    if (nameEnd < 0) {
      return Optional.empty();
    }
    String[] fields = text.substring(nameEnd + 1).strip().split(" ", -1);
    return Optional.of(
        new ProcessStat(
            pid,
            text.substring(text.indexOf('(') + 1, nameEnd),
            fields[0].charAt(0),
            Integer.parseInt(fields[1]),
            new Exit(Integer.parseInt(fields[EXIT_CODE_FIELD]))));
  }

  /** Whether it exists, and is no zombie. */
  public static boolean isAlive(int pid) {
    return of(pid).filter(stat -> !stat.isZombie()).isPresent();
  }

  /** One of a process's files in /proc, as {@link RawText}. Empty if it cannot be read. */
  public static String read(int pid, String file) {
    try (InputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }

  /** The variables that a process started with. Empty if they cannot be read. */
  public static Map<String, String> environmentOf(int pid) {
    try {
      return RawText.environmentIn("/proc/" + pid + "/environ");
    } catch (UncheckedIOException goneOrNotOurs) {
      return Map.of();
    }
  }

  public static List<Integer> allProcesses() {
    return numbersIn("/proc");
  }

  /** The main thread first. */
  public static List<Integer> threadsOf(int pid) {
    return numbersIn("/proc/" + pid + "/task");
  }

  public boolean isZombie() {
    return state == 'Z';
  }

  private static List<Integer> numbersIn(String folder) {
    String[] names = new File(folder).list();
    return names == null
        ? List.of()
        : Arrays.stream(names)
            .filter(name -> Character.isDigit(name.charAt(0)))
            .map(Integer::valueOf)
            .toList();
  }
}

package dev.rankwire.cli.text;

import java.util.Map;
import picocli.CommandLine.Help.Ansi;

/** Colours a job's phase, on a terminal and unless {@code NO_COLOR} is set. */
public final class Colour {
  private static final Map<String, Integer> ANSI_CODES =
      Map.of("Failed", 31, "Succeeded", 32, "Pending", 33, "Restarting", 33, "Running", 36);

  private Colour() {}

  /** Any other word comes back as it is. */
  public static String ofPhase(String word) {
    Integer code = ANSI_CODES.get(word);
    return code != null && Ansi.AUTO.enabled() ? "\033[" + code + "m" + word + "\033[0m" : word;
  }
}

package dev.rankwire.pmi.protocol;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The agent's line in a pod's log that parts one attempt's output from the next one's. */
public final class RestartMarker {
  private static final Pattern LINE =
      Pattern.compile("rankwire: attempt ([0-9]{1,9}) starts in place");

  private RestartMarker() {}

  public static String lineOf(int attempt) {
    return "rankwire: attempt " + attempt + " starts in place";
  }

  /** The attempt whose output follows this line, if it is a marker. */
  public static OptionalInt attemptAfter(String line) {
    Matcher marker = LINE.matcher(line);
    return marker.matches()
        ? OptionalInt.of(Integer.parseInt(marker.group(1)))
        : OptionalInt.empty();
  }
}

package dev.rankwire.runtime.io;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.LinkedHashMap;
import java.util.Map;

/** How a file's collective calls aggregate. All its ranks hold the same. */
record Hints(boolean buffering, int bufferBytes, int aggregators) {
  private static final String BUFFERING = "collective_buffering";
  private static final String BUFFER_SIZE = "cb_buffer_size";
  private static final String AGGREGATORS = "cb_nodes";

  private static final int DEFAULT_BUFFER_BYTES = 4 << 20;
  private static final int MAX_BUFFER_BYTES = 256 << 20;
  private static final int DEFAULT_AGGREGATORS = 16;

  static Hints defaults(int ranks) {
    return new Hints(true, DEFAULT_BUFFER_BYTES, Math.min(ranks, DEFAULT_AGGREGATORS));
  }

  /** Keys that mean nothing here are ignored, as the standard asks. */
  Hints with(Map<String, String> info, int ranks) {
    String flag = info.getOrDefault(BUFFERING, Boolean.toString(buffering)).strip();
    if (!flag.equals("true") && !flag.equals("false")) {
      throw refused(BUFFERING, flag, "true or false");
    }
    return new Hints(
        flag.equals("true"),
        number(info, BUFFER_SIZE, bufferBytes, MAX_BUFFER_BYTES),
        number(info, AGGREGATORS, aggregators, ranks));
  }

  Map<String, String> asInfo() {
    Map<String, String> info = new LinkedHashMap<>();
    info.put(BUFFERING, Boolean.toString(buffering));
    info.put(BUFFER_SIZE, Integer.toString(bufferBytes));
    info.put(AGGREGATORS, Integer.toString(aggregators));
    return info;
  }

  /** Differs between any two sets of hints. */
  long fingerprint() {
    return ((long) aggregators << Integer.SIZE | bufferBytes) << 1 | (buffering ? 1 : 0);
  }

  private static int number(Map<String, String> info, String key, int current, int most) {
    String text = info.getOrDefault(key, Integer.toString(current)).strip();
    if (!text.matches("0*[1-9][0-9]{0,17}")) {
      throw refused(key, text, "a positive whole number");
    }
    return (int) Math.min(most, Long.parseLong(text));
  }

  private static MpiFailure refused(String key, String value, String wanted) {
    return new MpiFailure(
        ErrorClass.INFO_VALUE, "the hint " + key + " is '" + value + "', but must be " + wanted);
  }
}

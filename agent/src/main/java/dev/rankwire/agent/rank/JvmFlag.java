package dev.rankwire.agent.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gets an option to a rank's JVM, also to one that a script starts. */
final class JvmFlag {
  private static final String ANY_JVM = "JAVA_TOOL_OPTIONS";

  private JvmFlag() {}

  /** Returns the rank's words. Only a variable reaches a JVM in a script, and the JVM says so. */
  static List<String> add(String flag, List<String> words, Map<String, String> environment) {
    if (!JavaShare.isJava(words)) {
      environment.merge(
          ANY_JVM, quoted(flag), (own, added) -> own.contains(added) ? own : own + " " + added);
      return words;
    }
    List<String> extended = new ArrayList<>(words);
    extended.add(1, flag);
    return extended;
  }

  static void remove(String flag, Map<String, String> environment) {
    environment.computeIfPresent(ANY_JVM, (_, flags) -> flags.replace(quoted(flag), ""));
  }

  private static String quoted(String flag) {
    return "\"" + flag + "\"";
  }
}

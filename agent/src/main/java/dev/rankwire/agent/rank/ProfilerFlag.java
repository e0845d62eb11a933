package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.RankProfile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives a rank's JVM the profiler, if its environment asks for that. */
final class ProfilerFlag {
  private static final String ANY_JVM = "JAVA_TOOL_OPTIONS";

  private ProfilerFlag() {}

  /** Returns the rank's words. Only a variable reaches a JVM in a script, and the JVM says so. */
  static List<String> applyTo(List<String> words, Map<String, String> environment) {
    String destination = environment.getOrDefault(RankProfile.VARIABLE, "");
    if (destination.isEmpty()) {
      return words;
    }
    String flag =
        "-javaagent:"
            + RawText.of(System.getProperty("java.home"))
            + "/lib/profiler.jar="
            + destination;
    if (!JavaShare.isJava(words)) {
      environment.merge(
          ANY_JVM,
          "\"" + flag + "\"",
          (own, added) -> own.contains(added) ? own : own + " " + added);
      return words;
    }
    List<String> extended = new ArrayList<>(words);
    extended.add(1, flag);
    return extended;
  }
}

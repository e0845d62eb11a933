package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.RankProfile;
import java.util.List;
import java.util.Map;

/** Gives a rank's JVM the profiler, if its environment asks for that. */
final class ProfilerFlag {
  private static final String LATE_AGENTS = "EnableDynamicAgentLoading";

  private ProfilerFlag() {}

  /** Returns the rank's words. */
  static List<String> applyTo(List<String> words, Map<String, String> environment) {
    String destination = environment.getOrDefault(RankProfile.VARIABLE, "");
    if (destination.isEmpty()) {
      // rankwire profile may load it later, about which the JVM would warn. A java that is named by
      // its path may be too old for this flag.
      boolean quiet = words.getFirst().equals("java") && !JavaShare.isSet(LATE_AGENTS, environment);
      return quiet ? JvmFlag.add("-XX:+" + LATE_AGENTS, words, environment) : words;
    }
    String flag =
        "-javaagent:"
            + RawText.of(System.getProperty("java.home"))
            + "/lib/profiler.jar="
            + destination;
    return JvmFlag.add(flag, words, environment);
  }
}

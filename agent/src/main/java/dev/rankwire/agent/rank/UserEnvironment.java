package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.AgentContract;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the user's processes inherit from an agent. */
public final class UserEnvironment {
  private static final String DEFAULT_PATH =
      "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  private UserEnvironment() {}

  /**
   * A copy without the agent's own variables. The distribution is first on the PATH, and its mpirun
   * and mpiexec are last, behind the image's own.
   */
  public static Map<String, String> of(Map<String, String> agent) {
    Map<String, String> environment = new LinkedHashMap<>(agent);
    agent.forEach(
        (name, value) -> {
          if (name.startsWith(AgentContract.FOR_RANKS)) {
            environment.put(name.substring(AgentContract.FOR_RANKS.length()), value);
          }
        });
    environment.keySet().removeIf(name -> name.startsWith(AgentContract.PREFIX));
    String home = RawText.of(System.getProperty("java.home"));
    String path = environment.getOrDefault("PATH", DEFAULT_PATH);
    environment.put("PATH", home + "/bin:" + path + ":" + home + "/launchers");
    RankLibrary.applyTo(environment, home);
    return environment;
  }
}

package dev.rankwire.agent.rank;

import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes one rank's JVM wait for a debugger, on loopback. A running JVM cannot be made to. */
public final class DebuggerFlag {
  public static final InetAddress ADDRESS = InetAddress.ofLiteral("127.0.0.1");

  /** Set for that rank alone. */
  private static final String PORT_VARIABLE = "RANKWIRE_DEBUG_PORT";

  private DebuggerFlag() {}

  /** Returns the rank's words. */
  static List<String> applyTo(int rank, List<String> words, Map<String, String> environment) {
    if (!Integer.toString(rank).equals(environment.get(RankEnvironment.DEBUG_RANK))) {
      return words;
    }
    // With port 0 the JVM would take another port after each debugger, and tell only its log.
    try (ServerSocket free = new ServerSocket(0, 1, ADDRESS)) {
      environment.put(PORT_VARIABLE, Integer.toString(free.getLocalPort()));
      return JvmFlag.add(flagFor(free.getLocalPort()), words, environment);
    } catch (IOException e) {
      throw new SpawnException("cannot find a port for the debugger: " + e.getMessage(), 1);
    }
  }

  /** Where the rank with these variables listens, if it does. */
  public static Optional<Integer> portIn(Map<String, String> environment) {
    return Optional.ofNullable(environment.get(PORT_VARIABLE)).map(Integer::valueOf);
  }

  public static void removeFrom(Map<String, String> environment) {
    portIn(environment).ifPresent(port -> JvmFlag.remove(flagFor(port), environment));
  }

  private static String flagFor(int port) {
    return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=%s:%s"
        .formatted(ADDRESS.getHostAddress(), port);
  }
}

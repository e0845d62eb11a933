package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What a pod's variables say about its part in a job with {@code launch: Mpirun}.
 *
 * @param format that of the host file in {@code /etc/mpi}
 * @param ownCommand whether the command is meant for this very pod, and may start sshd
 */
public record MpirunPlan(
    PodFolder folder,
    Host host,
    Hosts.Format format,
    boolean ownCommand,
    List<Integer> probePorts) {

  /** Names go into a script and into files that split at white space. */
  private static final String HOST_NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,252}";

  /** The environment is {@link RawText}. A bad variable is an {@link IllegalArgumentException}. */
  public static MpirunPlan of(
      PodFolder folder, String address, int slots, Map<String, String> environment) {
    String ownName = ownName();
    // No launcher reads an IPv6 address in a host file, where a colon comes before the slots.
    String unnamed = address.contains(":") ? ownName : address;
    String name = read(environment, AgentContract.HOST_NAME, HOST_NAME, unnamed);
    String format = read(environment, AgentContract.HOSTFILE_FORMAT, "OpenMPI|Hydra", "OpenMPI");
    String ports = read(environment, AgentContract.PROBE_PORTS, "([0-9]{1,5}(,|$))*", "");
    return new MpirunPlan(
        folder,
        new Host(address, slots, name, ownName),
        Hosts.Format.valueOf(format),
        read(environment, AgentContract.OWN_COMMAND, "true|false", "false").equals("true"),
        Arrays.stream(ports.split(","))
            .filter(port -> !port.isEmpty())
            .map(Integer::valueOf)
            .distinct()
            .toList());
  }

  private static String read(
      Map<String, String> environment, String name, String pattern, String fallback) {
    String value = environment.getOrDefault(name, fallback);
    if (!value.matches(pattern)) {
      throw new IllegalArgumentException(
          name + " must match " + pattern + ", but is '" + value + "'");
    }
    return value;
  }

  /** Java's own way to ask would wait for DNS. */
  private static String ownName() {
    try {
      String name = Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).getFirst();
      return name.matches(HOST_NAME) ? name : "localhost";
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the host's name: " + e, e);
    }
  }
}

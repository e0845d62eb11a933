package dev.rankwire.benchmarks.scale;

import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.link.PodIdentity;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Pod 0's agent, started as in a pod. Its ranks are shells that publish, and meet the others. */
final class RealPod {
  /** The last read is never answered, so the rank stays until its agent is killed. */
  private static final String RANK =
      """
      ask() { echo "cmd=$1" >&$PMI_FD; read -r -u $PMI_FD; }
      ask "init pmi_version=1 pmi_subversion=1"
      printf -v address '%%0%dd' $PMI_RANK
      ask "put key=%s$PMI_RANK value=$address"
      ask barrier_in
      read -r -u $PMI_FD
      """
          .formatted(SimulatedPod.ADDRESS_LENGTH, SimulatedPod.KEY_PREFIX);

  private final Process agent;

  RealPod(Path distribution, PodIdentity member, Endpoint server) throws IOException {
    List<String> command = new ArrayList<>(AgentContract.agentCommand(distribution.toString()));
    command.addAll(List.of("bash", "-c", RANK));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    Map.of(
            AgentContract.JOB_UID, member.attempt().jobUid(),
            AgentContract.ATTEMPT, member.attempt().attempt(),
            AgentContract.POD_INDEX, member.pod(),
            AgentContract.PODS, member.shape().pods(),
            AgentContract.RANKS_PER_POD, member.shape().ranksPerPod(),
            AgentContract.SERVER, server,
            AgentContract.POD_IP, server.host(),
            AgentContract.CREDENTIAL_FILE, "/dev/stdin",
            AgentContract.OUTCOME_FILE, "/dev/null")
        .forEach((name, value) -> builder.environment().put(name, value.toString()));
    agent = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (var credential = agent.outputWriter()) {
      credential.write(member.credential().text());
    }
  }

  /** Since the agent started, its JVM's own start included. */
  Duration processorTime() {
    return agent.info().totalCpuDuration().orElseThrow();
  }

  /** A field of {@code /proc/PID/status}. */
  long mebibytes(String field) throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/" + agent.pid() + "/status")).stream()
            .filter(candidate -> candidate.startsWith(field + ":"))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
  }

  /** The kernel then kills its ranks. */
  void kill() {
    agent.destroyForcibly();
  }
}

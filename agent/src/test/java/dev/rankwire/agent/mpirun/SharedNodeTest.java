package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.rankwire.agent.AgentSettings;
import dev.rankwire.pmi.protocol.AgentContract;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Two pods with host networking on one node. */
class SharedNodeTest {
  private static final String ADDRESS = "192.0.2.1";

  private static Map<String, String> variablesOf(String daemon, int pod, int launchersSlots) {
    Map<String, String> environment =
        Map.of(
            AgentContract.JOB_UID, "uid",
            AgentContract.ATTEMPT, "1",
            AgentContract.PODS, "2",
            AgentContract.RANKS_PER_POD, "2",
            AgentContract.POD_INDEX, Integer.toString(pod),
            AgentContract.POD_IP, ADDRESS);
    Host launcher = new Host(ADDRESS, launchersSlots, ADDRESS, "node1");
    Host worker = new Host(ADDRESS, 2, ADDRESS, "node1");
    return new MpirunCommands(
            new AgentSettings(environment).plan(List.of("mpirun")),
            MpirunPlan.of(new PodFolder(Path.of("any")), ADDRESS, 2, environment),
            new Hosts(List.of(launcher.word(), worker.word()), pod),
            new Account("user", "/", "/bin/sh"))
        .inShell(List.of("export PATH ;", "/usr/bin/" + daemon, "--tree-spawn"), launcher)
        .environment();
  }

  @Test
  void openMpi4IsToldTheSecondPodsName() {
    assertThat(variablesOf("orted", 1, 2))
        .containsEntry("PMIX_HOSTNAME", "pod-1")
        .doesNotContainKey("OMPI_MCA_pml");
  }

  @Test
  void openMpi5IsKeptFromHangingOnlyWhereTwoPodsHaveSlots() {
    assertThat(variablesOf("prted", 1, 2).get("OMPI_MCA_pml")).contains("one_pod_per_node");
    assertThat(variablesOf("prted", 1, 0)).doesNotContainKey("OMPI_MCA_pml");
    assertThat(variablesOf("prted", 0, 2)).doesNotContainKey("OMPI_MCA_pml");
  }

  @Test
  void bothAnswerProbesOnOnePort() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0)) {
      port = free.getLocalPort();
    }
    ProbePort.open(port);
    assertThatCode(() -> ProbePort.open(port)).doesNotThrowAnyException();
  }
}

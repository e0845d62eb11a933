package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.mpirun.Hosts.Format;
import dev.rankwire.pmi.protocol.AgentContract;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostsTest {
  private static final Hosts HOSTS =
      new Hosts(
          List.of(
              new Host("192.0.2.1", 0, "192.0.2.1", "pi-launcher").word(),
              new Host("192.0.2.2", 4, "pi-worker-0.pi.team.svc", "pi-worker-0").word(),
              new Host("192.0.2.3", 4, "pi-worker-1.pi.team.svc", "node7").word()),
          2);

  @ParameterizedTest
  @CsvSource({
    "pi-launcher, 0",
    "192.0.2.2, 1",
    "pi-worker-0, 1",
    "PI-worker-0.pi, 1",
    "pi-worker-1.pi.team.svc.cluster.local., 2",
    "pi-worker-0.pi.team.svc.lab.example, 1",
    "node7, 2",
    "localhost, 2"
  })
  void aPodAnswersToEveryFormOfItsName(String name, int pod) {
    assertThat(HOSTS.find(name)).hasValue(pod);
  }

  @ParameterizedTest
  @ValueSource(strings = {"192.0.2.4", "192.0", "pi-worker-0.pi.other.svc", "pi-worker", ""})
  void noOtherHostIsKnown(String name) {
    assertThat(HOSTS.find(name)).isEmpty();
  }

  @Test
  void aPodWithNoSlotsCanBeResolvedButIsInNoHostFile() {
    assertThat(HOSTS.hostfile(Format.OpenMPI))
        .isEqualTo("pi-worker-0.pi.team.svc slots=4\npi-worker-1.pi.team.svc slots=4\n");
    assertThat(HOSTS.hostfile(Format.Hydra))
        .isEqualTo("pi-worker-0.pi.team.svc:4\npi-worker-1.pi.team.svc:4\n");
    assertThat(HOSTS.discoveryScript())
        .isEqualTo("#!/bin/sh\necho pi-worker-0.pi.team.svc\necho pi-worker-1.pi.team.svc\n");
    assertThat(HOSTS.addresses())
        .startsWith(
            "192.0.2.1\tpi-launcher\n192.0.2.2\tpi-worker-0.pi.team.svc pi-worker-0.pi.team ");
  }

  private static Hosts onTheHostsNetwork(int self) {
    String first = new Host("192.0.2.1", 2, "192.0.2.1", "node1").word();
    String second = new Host("192.0.2.2", 2, "192.0.2.2", "node2").word();
    return new Hosts(List.of(first, first, second, second), self);
  }

  @Test
  void podsThatShareANodesNetworkAreEachAHostOfTheirOwn() {
    Hosts hosts = onTheHostsNetwork(0);
    assertThat(hosts.names()).isEqualTo("192.0.2.1\npod-1\n192.0.2.2\npod-3\n");
    assertThat(hosts.names().lines().map(name -> hosts.find(name).orElseThrow()))
        .containsExactly(0, 1, 2, 3);
    assertThat(new Hosts(hosts.words().lines().toList(), 0).names()).isEqualTo(hosts.names());
    assertThat(List.of(0, 1, 2, 3))
        .filteredOn(pod -> onTheHostsNetwork(pod).followsAWorkerOnItsNode())
        .containsExactly(1, 3);
  }

  @Test
  void onlyTheLauncherKnowsThePodsBesideItByAddressesThatAreNotItsOwn() {
    assertThat(onTheHostsNetwork(0).addresses().lines())
        .containsExactly(
            "192.0.2.1\tnode1", "127.1.0.1\tpod-1", "192.0.2.2\tnode2", "192.0.2.2\tpod-3 node2");
    assertThat(onTheHostsNetwork(0).find("127.1.0.1")).hasValue(1);
    assertThat(onTheHostsNetwork(1).addresses()).doesNotContain("127.");
  }

  @Test
  void aNameThatWouldNotStayOneWordIsRefused() {
    Map<String, String> environment = Map.of(AgentContract.HOST_NAME, "a; b");
    assertThatThrownBy(
            () -> MpirunPlan.of(new PodFolder(Path.of("any")), "192.0.2.1", 1, environment))
        .hasMessageContaining(AgentContract.HOST_NAME);
  }
}

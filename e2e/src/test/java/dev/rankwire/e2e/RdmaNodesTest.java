package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The real device plugin and kubelet on Soft-RoCE. The job runs last, on nodes that have recovered.
 */
@Tag("rdma-cluster")
@ExtendWith(ClusterExtension.class)
@TestMethodOrder(OrderAnnotation.class)
@Timeout(1200) // On a busy machine, an emulated node takes minutes to start the plugin.
class RdmaNodesTest {
  private static final String RESOURCE = "rankwire.dev/rdma";
  private static final int SHARES = 64;

  private final Cluster cluster;

  RdmaNodesTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @BeforeEach
  void awaitDevices() {
    Cluster.RDMA_WORKERS.forEach(node -> awaitShares(node, SHARES));
  }

  @Test
  @Order(1)
  void onlyNodesWithADeviceAreLabelledAndOfferIt() {
    for (String name : Cluster.RDMA_WORKERS) {
      Cluster.await("the labels of " + name)
          .untilAsserted(
              () ->
                  assertThat(node(name).getMetadata().getLabels())
                      .containsEntry(RESOURCE + ".link-layer", "ethernet")
                      .containsEntry(RESOURCE + ".roce-version", "v2")
                      .containsEntry(RESOURCE + ".rails", "1")
                      .containsKey(RESOURCE + ".speed-gbps"));
    }
    for (String name : Cluster.WORKERS) {
      assertThat(node(name).getStatus().getCapacity()).doesNotContainKey(RESOURCE);
      assertThat(node(name).getMetadata().getLabels().keySet())
          .noneMatch(key -> key.startsWith(RESOURCE));
    }
  }

  @Test
  @Order(2)
  void followsASecondRailThatIsPluggedInLosesItsLinkAndIsRemoved() {
    String name = Cluster.RDMA_WORKERS.getLast();
    cluster
        .exec(name, "ip link add rail1 up type dummy && rdma link add rxe1 type rxe netdev rail1")
        .orThrow();
    try {
      awaitRails(name, "2");
      cluster.exec(name, "ip link set rail1 down").orThrow();
      awaitShares(name, 0);
      cluster.exec(name, "ip link set rail1 up").orThrow();
      awaitShares(name, SHARES);
    } finally {
      cluster.exec(name, "rdma link delete rxe1 && ip link delete rail1").orThrow();
    }
    awaitRails(name, "1");
  }

  @Test
  @Order(3)
  void registersAgainAfterTheKubeletRestarts() {
    String name = Cluster.RDMA_WORKERS.getFirst();
    long before = registrations(name);
    cluster.restartKubelet(name);

    Cluster.await("a new registration").until(() -> registrations(name) > before);
    awaitShares(name, SHARES);
  }

  @Test
  @Order(4)
  void aRequiredJobExchangesDataOverVerbs(Sandbox sandbox) {
    List<Long> before = Cluster.RDMA_WORKERS.stream().map(this::packetsSent).toList();
    sandbox.apply(RdmaJobs.manifest("Required")).orThrow();

    Object transports = sandbox.awaitPhase(RdmaJobs.NAME, "Succeeded").get("status", "transports");
    assertThat(transports).asString().contains("verbs").doesNotContain("tcp");
    assertThat(sandbox.logs(RdmaJobs.NAME)).contains(Examples.SMALL_HEAT_RESULT);
    assertThat(sandbox.pods(RdmaJobs.NAME))
        .extracting(pod -> pod.getSpec().getNodeName())
        .containsExactlyInAnyOrderElementsOf(Cluster.RDMA_WORKERS);
    for (int i = 0; i < before.size(); i++) {
      assertThat(packetsSent(Cluster.RDMA_WORKERS.get(i))).isGreaterThan(before.get(i));
    }
  }

  @Test
  @Order(5)
  void theLinkCheckMeasuresBothDirections(Sandbox sandbox) {
    sandbox.kubectl("apply", "-f", "benchmarks/links.yaml").orThrow();

    // An emulated link may be judged slow, which fails the job.
    Cluster.await("the job's end")
        .until(() -> sandbox.job("links").get("status", "completionTime") != null);
    assertThat(sandbox.logs("links"))
        .containsPattern("node3 rxe0:1 \\| node4 \\| [\\d.]+ \\| [\\d.]+ \\| (ok|slow)")
        .containsPattern("node4 rxe0:1 \\| node3 \\| [\\d.]+ \\| [\\d.]+ \\| (ok|slow)")
        .contains("libibverbs from /rankwire/lib/verbs");
  }

  /** Only these nodes can run a privileged pod, so the release itself leaves the setting off. */
  @Test
  @Order(6)
  void withQueryDevicesThePluginAsksLibibverbsUnderAReadOnlyRoot(Sandbox sandbox) {
    String rendered =
        cluster
            .helm(
                "template",
                "charts/rankwire",
                "--set=devicePlugin.queryDevices=true",
                "--show-only=templates/device-plugin.yaml")
            .orThrow();
    PodSpec spec =
        cluster.client().load(new ByteArrayInputStream(rendered.getBytes(UTF_8))).items().stream()
            .filter(DaemonSet.class::isInstance)
            .map(item -> ((DaemonSet) item).getSpec().getTemplate().getSpec())
            .findFirst()
            .orElseThrow();
    // This copy must neither register with the kubelet nor label the node.
    spec.getVolumes()
        .set(0, new VolumeBuilder().withName("sockets").withNewEmptyDir().and().build());
    spec.getContainers().getFirst().getEnv().removeIf(it -> it.getValueFrom() != null);
    spec.setServiceAccountName(null);
    spec.setPriorityClassName(null);
    spec.setNodeName(Cluster.RDMA_WORKERS.getFirst());
    String level = "pod-security.kubernetes.io/enforce=privileged";
    cluster.kubectl("label", "--overwrite", "namespace/" + sandbox.name(), level).orThrow();
    Pod pod = new PodBuilder().withNewMetadata().withName("plugin").and().withSpec(spec).build();
    cluster.client().pods().inNamespace(sandbox.name()).resource(pod).create();

    Cluster.await("the plugin's word on rxe0")
        .until(() -> sandbox.kubectl("logs", "plugin").stdout().contains("rxe0: "));
    assertThat(sandbox.kubectl("logs", "plugin").orThrow())
        .containsPattern("rxe0: \\d+ queue pairs, a shared receive queue, atomics");
  }

  private Node node(String name) {
    return cluster.client().nodes().withName(name).get();
  }

  private void awaitShares(String name, int shares) {
    var expected = new Quantity(Integer.toString(shares));
    Cluster.await(name + " to offer " + shares + " shares")
        .until(() -> expected.equals(node(name).getStatus().getAllocatable().get(RESOURCE)));
  }

  private void awaitRails(String name, String rails) {
    Cluster.await(name + " to be labelled with " + rails + " rails")
        .until(() -> rails.equals(node(name).getMetadata().getLabels().get(RESOURCE + ".rails")));
  }

  /** By the kubelet's own log, which is kept across its restarts. */
  private long registrations(String name) {
    return number(name, "grep -c 'registration request.*" + RESOURCE + "' /var/log/kubelet.log");
  }

  private long packetsSent(String name) {
    return number(name, "cat /sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts");
  }

  private long number(String name, String script) {
    return Long.parseLong(cluster.exec(name, script).orThrow().strip());
  }
}

package dev.rankwire.e2e;

import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The cluster that {@code bin/cluster up} started, with the chart installed. */
public final class Cluster implements AutoCloseable {
  public static final List<String> WORKERS = List.of("node1", "node2");
  public static final List<String> RDMA_WORKERS = List.of("node3", "node4");

  private final KubernetesClient client;

  Cluster() {
    // Tests kill nodes and delete things, so they must never find a user's own cluster.
    String kubeconfig = System.getenv().getOrDefault("KUBECONFIG", "");
    if (!kubeconfig.endsWith("/rankwire/cluster/shared/admin.conf")) {
      throw new IllegalStateException("Run this test with: bin/test cluster CLASS");
    }
    client = new KubernetesClientBuilder().build();
  }

  /** Patient enough for a loaded machine and an emulated node. */
  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(Duration.ofMinutes(8))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(500));
  }

  public KubernetesClient client() {
    return client;
  }

  /** Whether the cluster has Kubernetes 1.{@code minor} or later. */
  boolean isAtLeast(int minor) {
    return Integer.parseInt(client.getKubernetesVersion().getGitVersion().split("\\.", -1)[1])
        >= minor;
  }

  public Result kubectl(String... args) {
    return command("kubectl").with(args).run();
  }

  public Result helm(String... args) {
    return command("helm").with(args).run();
  }

  /** Runs a shell script as root on a node. */
  public Result exec(String node, String script) {
    return command("exec").with(node, script).run();
  }

  /** Cuts a worker's power. */
  public void stopNode(String node) {
    command("docker").with("kill", "rankwire-" + node).run().orThrow();
  }

  /** Starts a stopped worker, and waits until it is ready. */
  public void startNode(String node) {
    command("docker").with("start", "rankwire-" + node).run().orThrow();
    awaitKubelet(node);
  }

  public void restartKubelet(String node) {
    String script =
        """
        old=$(</run/kubelet.pid)
        kill "$old"
        while [[ $(</run/kubelet.pid) == "$old" ]]; do sleep 1; done
        """;
    exec(node, script).orThrow();
    awaitKubelet(node);
  }

  /** Freezes a node's kubelet. Its containers run on, and nobody reports on them. */
  public void pauseKubelet(String node) {
    exec(node, "kill -STOP $(</run/kubelet.pid)").orThrow();
  }

  public void resumeKubelet(String node) {
    exec(node, "kill -CONT $(</run/kubelet.pid)").orThrow();
    awaitKubelet(node);
  }

  /** The node's Ready condition alone could be left over from before. */
  private void awaitKubelet(String node) {
    await("the kubelet of " + node)
        .until(
            () ->
                kubectl("get", "--raw", "/api/v1/nodes/" + node + "/proxy/healthz").status() == 0);
    await(node + " to be ready").until(() -> client.nodes().withName(node).isReady());
    // They go some seconds later, and until then an elastic job would not count the node.
    await(node + " to lose the taints of a node that is not ready")
        .until(
            () ->
                client.nodes().withName(node).get().getSpec().getTaints().stream()
                    .map(Taint::getKey)
                    .noneMatch(key -> key.matches("node.kubernetes.io/(unreachable|not-ready)")));
  }

  static Command command(String verb) {
    return Command.of("bin/cluster", verb);
  }

  @Override
  public void close() {
    client.close();
  }
}

package dev.rankwire.deviceplugin;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.LoggerFactory;

/** The device plugin's process. Its settings are described in docs/reference/device-plugin.md. */
public final class PluginMain {
  /** Only an open device sends events, so new devices and the kubelet are polled. */
  private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(2);

  private static final Path KUBELET_FOLDER = Path.of("/var/lib/kubelet/device-plugins");
  private static final String DEFAULT_POOLS = "[{\"resource\": \"rankwire.dev/rdma\"}]";

  private PluginMain() {}

  public static void main(String[] args) throws InterruptedException {
    VerbsDevices verbs = verbsDevices();
    DevicePlugin plugin;
    try {
      plugin = plugin(System.getenv(), verbs);
    } catch (IllegalArgumentException e) {
      System.err.println("rdma-device-plugin: " + e.getMessage());
      System.exit(2);
      return;
    }
    // Half a plugin would look healthy, so any thread's death has the kubelet start a new one.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          LoggerFactory.getLogger(PluginMain.class).error("{} failed", thread.getName(), failure);
          Runtime.getRuntime().halt(1);
        });
    run(plugin, verbs, System.getenv().getOrDefault("RANKWIRE_NODE_NAME", ""));
  }

  static VerbsDevices verbsDevices() {
    return new VerbsDevices(
        Path.of(System.getProperty("java.home"), "lib", "verbs"), Path.of("/dev/infiniband"));
  }

  private static DevicePlugin plugin(Map<String, String> environment, DeviceQueries queries) {
    Path sysfs = Path.of(environment.getOrDefault("RANKWIRE_SYSFS", "/sys"));
    if (!Files.isDirectory(sysfs.resolve("class"))) {
      throw new IllegalArgumentException(
          sysfs + " is not a sysfs. Mount the node's /sys there, or set RANKWIRE_SYSFS");
    }
    String pools = environment.getOrDefault("RANKWIRE_RDMA_POOLS", DEFAULT_POOLS);
    return new DevicePlugin(new Sysfs(sysfs), queries, KUBELET_FOLDER, PoolsParser.parse(pools));
  }

  /** Labels have their own thread, so that a slow API server never delays news of a lost link. */
  private static void run(DevicePlugin plugin, VerbsDevices verbs, String node)
      throws InterruptedException {
    var rails = new AtomicReference<>(plugin.refresh());
    if (node.isEmpty()) {
      LoggerFactory.getLogger(PluginMain.class)
          .info("RANKWIRE_NODE_NAME is not set, so the node gets no labels");
    } else {
      Thread.ofPlatform().name("labels").daemon().start(() -> keepLabelled(node, rails));
    }
    while (true) {
      verbs.awaitEvents(REFRESH_INTERVAL);
      rails.set(plugin.refresh());
    }
  }

  private static void keepLabelled(String node, AtomicReference<Set<Rail>> rails) {
    try (KubernetesClient client = new KubernetesClientBuilder().build()) {
      var labeller = new NodeLabeller(client, node);
      while (true) {
        labeller.ensure(NodeLabels.of(requireNonNull(rails.get())), Instant.now());
        Thread.sleep(REFRESH_INTERVAL);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

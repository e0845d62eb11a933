package dev.rankwire.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's commands for a cluster print what it says. */
@ClusterTest
class GuidesOnClusterTest {
  static List<Transcript> pages() throws IOException {
    return Transcript.all(true);
  }

  /**
   * The reader's context is the sandbox, which like most namespaces restricts no pod. The cluster
   * has Kueue.
   */
  @ParameterizedTest
  @MethodSource("pages")
  void aPageCanBeFollowed(Transcript page, Sandbox sandbox, Queues queues, @TempDir Path folder)
      throws IOException {
    sandbox
        .kubectl("label", "namespace", sandbox.name(), "pod-security.kubernetes.io/enforce-")
        .orThrow();
    String kubeconfig =
        Files.copy(Path.of(System.getenv("KUBECONFIG")), folder.resolve(".kubeconfig")).toString();
    Command.of("kubectl", "config", "set-context", "--current", "--namespace", sandbox.name())
        .env("KUBECONFIG", kubeconfig)
        .run()
        .orThrow();

    page.follow(folder, Map.of("KUBECONFIG", kubeconfig));
  }
}

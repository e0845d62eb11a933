package dev.rankwire.deviceplugin;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a node's labels when they change, and tries again after a failure. */
final class NodeLabeller {
  /** A node that was deleted and registered again has lost its labels. */
  private static final Duration REWRITE_AFTER = Duration.ofMinutes(10);

  private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

  private static final Logger LOG = LoggerFactory.getLogger(NodeLabeller.class);

  private final KubernetesClient client;
  private final String node;
  private Map<String, @Nullable String> lastTried = Map.of();
  private Instant nextWrite = Instant.MIN;

  NodeLabeller(KubernetesClient client, String node) {
    this.client = client;
    this.node = node;
  }

  void ensure(Map<String, @Nullable String> labels, Instant now) {
    if (labels.equals(lastTried) && now.isBefore(nextWrite)) {
      return;
    }
    lastTried = labels;
    try {
      write(labels);
      boolean none = labels.values().stream().allMatch(Objects::isNull);
      nextWrite = none ? Instant.MAX : now.plus(REWRITE_AFTER);
    } catch (RuntimeException e) {
      // A time-out has no message, only a cause.
      String reason = e.getMessage() != null ? e.getMessage() : String.valueOf(e.getCause());
      LOG.warn("cannot label node {}, will try again: {}", node, reason);
      nextWrite = now.plus(RETRY_AFTER);
    }
  }

  private void write(Map<String, @Nullable String> labels) {
    var patch = new ObjectMapper().createObjectNode();
    var section = patch.putObject("metadata").putObject("labels");
    labels.forEach(section::put);
    // Given only a name, the client would first read the node, which the plugin may not.
    Node named = new NodeBuilder().withNewMetadata().withName(node).endMetadata().build();
    client.resource(named).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
  }
}

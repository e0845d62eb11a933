package dev.rankwire.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import dev.rankwire.operator.cluster.CachedJob;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class KubeflowControllerTest {
  private final Map<String, Event> events = new ConcurrentHashMap<>();

  @Test
  void aStrandedJobGetsOneEventHoweverOftenItIsReconciled() throws IOException {
    HttpServer apiServer =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    apiServer.createContext("/api/v1/namespaces/team/events", this::create);
    apiServer.start();
    Config config = Config.empty();
    config.setMasterUrl("http://localhost:" + apiServer.getAddress().getPort() + "/");
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
      for (String uid : List.of("u1", "u1", "u2", "u1")) {
        new KubeflowController(new JobReconciler(client, null, null, Clock.systemUTC()), null)
            .reconcile(stranded(uid), null);
      }
    } finally {
      apiServer.stop(0);
    }

    assertThat(events.values())
        .extracting(event -> event.getInvolvedObject().getUid() + " " + event.getReason())
        .containsExactlyInAnyOrder("u1 StartedElsewhere", "u2 StartedElsewhere");
  }

  private static CachedJob.Kubeflow stranded(String uid) {
    KubeflowJob job = KubeflowJobs.job("");
    job.getMetadata().setUid(uid);
    job.setStatus(new KubeflowStatus(List.of(), Map.of(), "2026-01-01T00:00:00Z", null));
    return Jobs.YAML.convertValue(job, CachedJob.Kubeflow.class);
  }

  private void create(HttpExchange exchange) throws IOException {
    try (exchange) {
      Event event = Jobs.YAML.unmarshal(exchange.getRequestBody(), Event.class);
      boolean taken = events.putIfAbsent(event.getMetadata().getName(), event) != null;
      exchange.sendResponseHeaders(taken ? 409 : 201, -1);
    }
  }
}

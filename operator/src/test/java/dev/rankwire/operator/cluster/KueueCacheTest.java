package dev.rankwire.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class KueueCacheTest {
  private final AtomicInteger starts = new AtomicInteger();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);

  @Test
  void aKueueThatIsDownHoldsUpOnlyTheJobsInAQueue() throws IOException {
    HttpServer apiServer =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    apiServer.createContext("/", this::serveOnlyTheGroup);
    apiServer.start();
    Config config = Config.empty();
    config.setMasterUrl("http://localhost:" + apiServer.getAddress().getPort() + "/");
    config.setRequestRetryBackoffLimit(0);
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
      KueueCache cache = new KueueCache(client, null, _ -> {}, now::get);
      cache.watch(false);
      assertThatThrownBy(() -> cache.watch(true)).hasMessageContaining("cannot watch Kueue");
      assertThat(starts).hasValue(1);

      now.set(Instant.EPOCH.plusSeconds(60));
      cache.watch(false);
      assertThat(starts).hasValue(1);
      assertThatThrownBy(() -> cache.watch(true)).hasMessageContaining("cannot watch Kueue");
      assertThat(starts).hasValue(2);
    } finally {
      apiServer.stop(0);
    }
  }

  private void serveOnlyTheGroup(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestURI().getPath().equals("/apis/" + KueueKind.GROUP)) {
        exchange.sendResponseHeaders(500, -1);
        return;
      }
      starts.incrementAndGet();
      byte[] group =
          "{\"apiVersion\": \"v1\", \"kind\": \"APIGroup\", \"versions\": [{\"version\": \"%s\"}]}"
              .formatted(KueueKind.VERSION)
              .getBytes(UTF_8);
      exchange.sendResponseHeaders(200, group.length);
      exchange.getResponseBody().write(group);
    }
  }
}

package dev.rankwire.e2e.kueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rankwire.e2e.Command;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Gates the pods that Kueue's webhook would. Kueue would give those with no parent a Workload each;
 * here they stay gated, which fails the test.
 */
final class PodWebhook implements AutoCloseable {
  static final String TOPOLOGY_GATE = "kueue.x-k8s.io/topology";

  /** This machine's address in the nodes' network. */
  private static final String ADDRESS = "172.30.0.1";

  private static final String PASSWORD = "stand-in";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final KubernetesClient client;
  private final HttpsServer server;
  private final Resource<?> configuration;

  PodWebhook(KubernetesClient client) throws IOException {
    this.client = client;
    server = HttpsServer.create(new InetSocketAddress(ADDRESS, 0), 0, "/", this::review);
    String certificate = serveTls();
    server.start();
    configuration =
        client.resource(
            """
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: kueue-stand-in}
      webhooks:
        - name: pods.kueue.rankwire.dev
          admissionReviewVersions: [v1]
          sideEffects: None
          timeoutSeconds: 30
          clientConfig: {url: "https://%s:%d/", caBundle: %s}
          namespaceSelector: {matchLabels: {%s: "true"}}
          rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
      """
                .formatted(
                    ADDRESS,
                    server.getAddress().getPort(),
                    Base64.getEncoder()
                        .encodeToString(certificate.getBytes(StandardCharsets.UTF_8)),
                    KueueStandIn.LABEL));
    configuration.serverSideApply();
  }

  /** Returns the certificate, as PEM. */
  private String serveTls() throws IOException {
    Path folder = Files.createTempDirectory("kueue-stand-in");
    Path file = folder.resolve("keys.p12");
    Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString())
        .with("-genkeypair", "-keyalg", "EC", "-alias", "key", "-dname", "CN=stand-in")
        .with("-ext", "san=ip:" + ADDRESS, "-keystore", file.toString(), "-storepass", PASSWORD)
        .run()
        .orThrow();
    try {
      KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
      KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
      managers.init(keys, PASSWORD.toCharArray());
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(managers.getKeyManagers(), null, null);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
      return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
          .formatted(
              Base64.getMimeEncoder().encodeToString(keys.getCertificate("key").getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    } finally {
      Files.delete(file);
      Files.delete(folder);
    }
  }

  private void review(HttpExchange exchange) throws IOException {
    try (exchange) {
      ObjectNode review = (ObjectNode) JSON.readTree(exchange.getRequestBody());
      JsonNode request = review.remove("request");
      ObjectNode response = review.putObject("response").put("allowed", true);
      response.set("uid", request.get("uid"));
      if (isGated(request.get("object"), request.get("namespace").asText())) {
        response.put("patchType", "JSONPatch").put("patch", gating(request.get("object")));
      }
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(JSON.writeValueAsBytes(review));
    }
  }

  private boolean isGated(JsonNode pod, String namespace) {
    return pod.at("/metadata/annotations").has("kueue.x-k8s.io/pod-suspending-parent")
        || pod.at("/metadata/labels").has("kueue.x-k8s.io/queue-name")
        || Kind.LocalQueue.in(client).inNamespace(namespace).withName("default").get() != null;
  }

  private static byte[] gating(JsonNode pod) throws IOException {
    Set<String> gates =
        new LinkedHashSet<>(pod.at("/spec/schedulingGates").findValuesAsText("name"));
    gates.addAll(List.of("kueue.x-k8s.io/admission", TOPOLOGY_GATE));
    ArrayNode patch = JSON.createArrayNode();
    ArrayNode value =
        patch.addObject().put("op", "add").put("path", "/spec/schedulingGates").putArray("value");
    gates.forEach(gate -> value.addObject().put("name", gate));
    return JSON.writeValueAsBytes(patch);
  }

  @Override
  public void close() {
    configuration.delete();
    server.stop(0);
  }
}

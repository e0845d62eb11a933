package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An API server on loopback that gives prepared answers, and notes what it was asked. */
public final class CannedCluster implements AutoCloseable {
  private record Answer(int status, String body) {}

  private static final Answer NOT_FOUND =
      new Answer(404, "{'kind':'Status','apiVersion':'v1','code':404,'message':'not found'}");

  private final HttpServer server;
  private final Map<String, Answer> answers = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();

  public CannedCluster() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  /** {@code request} is a method and a path, and {@code json} may have single quotes. */
  public void answer(String request, int status, String json) {
    answers.put(request, new Answer(status, json));
  }

  /** Each as its method, path and query. */
  public List<String> requests() {
    return requests;
  }

  /** Its current context, {@code here}, is in the namespace {@code sea}. */
  String kubeconfig() {
    return """
    current-context: here
    contexts:
      - {name: here, context: {cluster: canned, user: me, namespace: sea}}
      - {name: hill, context: {cluster: canned, user: me, namespace: hill}}
    clusters: [{name: canned, cluster: {server: "%s"}}]
    users: [{name: me, user: {}}]
    """
        .formatted(url());
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
      String query = exchange.getRequestURI().getQuery();
      requests.add(query == null ? request : request + "?" + query);
      exchange.getRequestBody().readAllBytes();
      Answer answer = answers.getOrDefault(request, NOT_FOUND);
      byte[] body = answer.body().replace('\'', '"').getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

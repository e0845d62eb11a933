package dev.rankwire.runtime.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProcessMapping;
import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.pmi.protocol.SpawnWire;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PMI-1, which Rankwire's agent and MPICH's launcher speak. */
final class Pmi1Client implements PmiClient {
  private final PmiConnection connection;
  private final boolean ownAgent;
  private final String keySpace;

  Pmi1Client(InheritedSocket socket, boolean ownAgent) {
    this.ownAgent = ownAgent;
    connection = new PmiConnection(socket, PmiWire.V1, "barrier_out");
    PmiMessage init = PmiMessage.of("init").with("pmi_version", 1).with("pmi_subversion", 1);
    connection.require(
        ownAgent ? init.with(PmiMessage.RUNTIME_FIELD, 1) : init, "response_to_init");
    keySpace = connection.require(PmiMessage.of("get_my_kvsname"), "my_kvsname").text("kvsname");
  }

  @Override
  public void put(String key, String value) {
    connection.require(keyRequest("put", key).with("value", value), "put_result");
  }

  @Override
  public void fence() {
    connection.require(PmiMessage.of("barrier_in"), "barrier_out");
  }

  @Override
  public @Nullable String get(String key) {
    PmiMessage reply = connection.exchange(keyRequest("get", key), "get_result");
    return reply.succeeded() ? reply.text("value") : null;
  }

  @Override
  public @Nullable String mapping() {
    return get(ProcessMapping.KEY);
  }

  @Override
  public int appNumber() {
    return connection.require(PmiMessage.of("get_appnum"), "appnum").number("appnum");
  }

  @Override
  public int universeSize() {
    return connection.require(PmiMessage.of("get_universe_size"), "universe_size").number("size");
  }

  @Override
  public @Nullable String serviceName(NameOperation operation, String service, String port) {
    String verb = operation.name().toLowerCase(Locale.ROOT);
    PmiMessage request = PmiMessage.of(verb + "_name").with("service", service);
    PmiMessage reply =
        connection.exchange(
            operation == NameOperation.PUBLISH ? request.with("port", port) : request,
            verb + "_result");
    return reply.succeeded() ? reply.fields().getOrDefault("port", port) : null;
  }

  @Override
  public String spawn(SpawnRequest request) {
    if (!ownAgent && textsOf(request).anyMatch(text -> text.contains("\n"))) {
      return "this launcher cannot pass on a line break in an argument or an info";
    }
    PmiMessage reply = connection.exchange(SpawnWire.encodeV1(request), "spawn_result");
    if (reply.succeeded()) {
      return "";
    }
    return ownAgent ? URLDecoder.decode(reply.text("msg"), UTF_8) : "the launcher refused";
  }

  @Override
  public void abort(int status) {
    connection.send(PmiMessage.of("abort").with("exitcode", status));
  }

  @Override
  public void finish() {
    connection.require(PmiMessage.of("finalize"), "finalize_ack");
  }

  private PmiMessage keyRequest(String command, String key) {
    return PmiMessage.of(command).with("kvsname", keySpace).with("key", key);
  }

  private static Stream<String> textsOf(SpawnRequest request) {
    return request.programs().stream()
        .flatMap(each -> Stream.concat(each.words().stream(), Stream.of(each.hints().toString())));
  }
}

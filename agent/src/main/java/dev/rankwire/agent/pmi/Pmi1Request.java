package dev.rankwire.agent.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.SpawnWire;
import dev.rankwire.pmi.protocol.Text;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Answers one request in PMI-1, as MPICH speaks it. */
record Pmi1Request(
    PmiSession session, PodKeys keys, PmiMessage request, Consumer<PmiMessage> reply) {
  void answer() {
    switch (request.command()) {
      case "init" -> init();
      case "get_maxes" ->
          reply.accept(
              success("maxes")
                  .with("kvsname_max", PmiWire.MAX_NAME_LENGTH)
                  .with("keylen_max", PmiWire.MAX_KEY_LENGTH)
                  .with("vallen_max", PmiWire.MAX_VALUE_LENGTH));
      case "get_appnum" -> reply.accept(success("appnum").with("appnum", session.program()));
      case "get_universe_size" ->
          reply.accept(success("universe_size").with("size", keys.group().universe()));
      case "get_my_kvsname" ->
          reply.accept(success("my_kvsname").with("kvsname", keys.group().name()));
      case "put" ->
          reply.accept(
              keys.put(request.text("key"), request.text("value"))
                  ? success("put_result")
                  : refusal("put_result", "key_or_value_too_long_or_too_many_keys"));
      case "get" -> keys.get(request.text("key"), found -> replyWith("get_result", "value", found));
      case "barrier_in" -> session.enterBarrier(() -> reply.accept(success("barrier_out")));
      case "publish_name" -> name(NameOperation.PUBLISH, request.text("port"), "publish_result");
      case "unpublish_name" -> name(NameOperation.UNPUBLISH, "", "unpublish_result");
      case "lookup_name" -> name(NameOperation.LOOKUP, "", "lookup_result");
      case "spawn" -> spawn();
      case "abort" -> session.abort(request.number("exitcode"));
      case "finalize" -> {
        session.finish();
        reply.accept(success("finalize_ack"));
      }
      default ->
          throw new ProtocolException(
              "PMI-1 has no command " + Text.oneLine(request.command(), 40));
    }
  }

  private void init() {
    int version = request.number("pmi_version");
    PmiMessage response = success("response_to_init");
    if (version == 1 || version == 2) {
      session.initialize(
          version == 1 ? PmiWire.V1 : PmiWire.V2,
          request.optional(PmiMessage.RUNTIME_FIELD) != null);
    } else {
      response = refusal("response_to_init", "unknown_version");
    }
    reply.accept(
        response
            .with("pmi_version", version == 2 ? 2 : 1)
            .with("pmi_subversion", version == 2 ? 0 : 1));
  }

  private void name(NameOperation operation, String port, String result) {
    keys.serviceName(
        operation, request.text("service"), port, found -> replyWith(result, "port", found));
  }

  /** A spawn of several programs is several requests with one answer. */
  private void spawn() {
    List<PmiMessage> parts = session.addSpawnPart(request);
    if (parts.isEmpty()) {
      session.skipReply();
      return;
    }
    session.spawn(
        SpawnWire.decodeV1(parts),
        obstacle ->
            reply.accept(
                obstacle.isEmpty()
                    ? success("spawn_result")
                    : refusal("spawn_result", URLEncoder.encode(obstacle, UTF_8))));
  }

  private void replyWith(String command, String field, Optional<String> found) {
    reply.accept(
        found.isPresent()
            ? success(command).with(field, found.get())
            : refusal(command, "not_found"));
  }

  private static PmiMessage success(String command) {
    return PmiMessage.of(command).with("rc", 0);
  }

  private static PmiMessage refusal(String command, String reason) {
    return PmiMessage.of(command).with("rc", -1).with("msg", reason);
  }
}

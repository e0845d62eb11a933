package dev.rankwire.agent.pmi;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.SpawnWire;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers one request in PMI-2, where the reply to every command is named after it. */
record Pmi2Request(
    PmiSession session, PodKeys keys, PmiMessage request, Consumer<PmiMessage> reply) {
  private static final Pattern ABORT_CALL =
      Pattern.compile("MPI_Abort\\([^,]{1,40}, (-?[0-9]{1,9})\\)");

  void answer() {
    switch (request.command()) {
      case "fullinit" -> init();
      case "job-getid" -> reply.accept(response(0).with("jobid", keys.group().name()));
      case "kvs-put" -> stored(keys.put(request.text("key"), request.text("value")));
      case "kvs-fence" -> session.enterBarrier(() -> reply.accept(response(0)));
      case "kvs-get" -> keys.get(request.text("key"), this::found);
      case "info-getjobattr" -> jobAttribute(request.text("key"));
      case "info-putnodeattr" ->
          stored(keys.putAttribute(request.text("key"), request.text("value")));
      case "info-getnodeattr" ->
          keys.getAttribute(
              request.text("key"), "TRUE".equalsIgnoreCase(request.optional("wait")), this::found);
      case "name-publish" -> name(NameOperation.PUBLISH, request.text("port"));
      case "name-unpublish" -> name(NameOperation.UNPUBLISH, "");
      case "name-lookup" -> name(NameOperation.LOOKUP, "");
      case "spawn" -> spawn();
      case "abort" -> abort();
      case "finalize" -> {
        session.finish();
        reply.accept(response(0));
      }
      default -> refuse("not supported");
    }
  }

  private void init() {
    PmiMessage response =
        response(0)
            .with("pmi-version", 2)
            .with("pmi-subversion", 0)
            .with("rank", session.rank())
            .with("size", keys.group().size())
            .with("appnum", session.program())
            .with("debugged", "FALSE")
            .with("pmiverbose", "FALSE");
    String spawner = keys.group().spawner();
    reply.accept(spawner == null ? response : response.with("spawner-jobid", spawner));
  }

  private void spawn() {
    session.spawn(
        SpawnWire.decodeV2(request),
        obstacle -> {
          if (obstacle.isEmpty()) {
            reply.accept(response(0));
          } else {
            refuse(RawText.of(obstacle));
          }
        });
  }

  private void jobAttribute(String key) {
    if (key.equals("universeSize")) {
      found(Optional.of(Integer.toString(keys.group().universe())));
    } else {
      keys.get(key, this::found);
    }
  }

  private void name(NameOperation operation, String port) {
    keys.serviceName(
        operation,
        request.text("name"),
        port,
        answer ->
            answer.ifPresentOrElse(
                value ->
                    reply.accept(
                        response(0).with("found", "TRUE").with("port", value).with("value", value)),
                () -> refuse("not found")));
  }

  /** PMI-2 carries no exit status, but MPICH's message has it. */
  private void abort() {
    // Clients differ on the name of the field.
    String message =
        request.fields().getOrDefault("msg", request.fields().getOrDefault("message", ""));
    Matcher call = ABORT_CALL.matcher(message);
    if (call.find()) {
      session.abort(Integer.parseInt(call.group(1)));
    } else {
      session.fail("aborted: " + message);
    }
  }

  private void stored(boolean stored) {
    if (stored) {
      reply.accept(response(0));
    } else {
      refuse("the key or value is too long, or there are too many keys");
    }
  }

  private void found(Optional<String> value) {
    PmiMessage response = response(0).with("found", value.isPresent() ? "TRUE" : "FALSE");
    reply.accept(value.isPresent() ? response.with("value", value.get()) : response);
  }

  private void refuse(String reason) {
    reply.accept(response(-1).with("errmsg", reason));
  }

  private PmiMessage response(int code) {
    PmiMessage response = PmiMessage.of(request.command() + "-response");
    String thread = request.optional("thrid");
    return (thread == null ? response : response.with("thrid", thread)).with("rc", code);
  }
}

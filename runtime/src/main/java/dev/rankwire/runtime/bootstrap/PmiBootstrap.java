package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.PmiWire;
import dev.rankwire.pmi.protocol.ProcessMapping;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank under a launcher that speaks PMI-1: Rankwire's agent, or another such as MPICH's. */
final class PmiBootstrap implements Bootstrap {
  private final int rank;
  private final int size;
  private final InheritedSocket pmi;
  private final PmiLine line;
  private final @Nullable InheritedSocket control;
  private final @Nullable AgentNotices notices;
  private final String keySpace;
  private volatile boolean dispensable;
  private final int @Nullable [] pods;

  PmiBootstrap(int rank, int size, InheritedSocket pmi, @Nullable InheritedSocket control) {
    this.rank = rank;
    this.size = size;
    this.pmi = pmi;
    line = new PmiLine(pmi);
    this.control = control;
    notices = control == null ? null : new AgentNotices(control);
    PmiMessage init = PmiMessage.of("init").with("pmi_version", 1).with("pmi_subversion", 1);
    require(control == null ? init : init.with(PmiMessage.RUNTIME_FIELD, 1), "response_to_init");
    keySpace = require(PmiMessage.of("get_my_kvsname"), "my_kvsname").text("kvsname");
    String mapping = get(ProcessMapping.KEY);
    pods = mapping == null || mapping.isEmpty() ? null : ProcessMapping.parse(mapping, size);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int podOf(int peer) {
    // With no mapping, it is only safe to assume that no two ranks share memory.
    return pods == null ? peer : pods[peer];
  }

  @Override
  public void put(String key, String value) {
    require(keyRequest("put", key).with("value", value), "put_result");
  }

  @Override
  public void fence() {
    require(PmiMessage.of("barrier_in"), "barrier_out");
  }

  @Override
  public @Nullable String get(String key) {
    PmiMessage reply = exchange(keyRequest("get", key), "get_result");
    return reply.succeeded() ? reply.text("value") : null;
  }

  @Override
  public void reportTransport(String name) {
    tellAgent(Verb.TRANSPORT, 0, name);
  }

  @Override
  public void reportWarning(String message) {
    if (!tellAgent(Verb.WARNING, 0, message)) {
      LastWords.warn(rank, message);
    }
  }

  @Override
  public void listen(Verb verb, Consumer<ControlMessage> listener) {
    if (notices != null) {
      notices.listen(verb, listener);
    }
  }

  @Override
  public void reportJoined() {
    dispensable = tellAgent(Verb.JOINED, 0, "");
  }

  @Override
  public void crash(String cause) {
    LastWords.flush();
    if (dispensable && tellAgent(Verb.CRASH, 1, cause)) {
      LastWords.halt(1);
    }
    abort(1, cause);
  }

  @Override
  public void abort(int status, String cause) {
    LastWords.flush();
    if (notices != null && tellAgent(Verb.ABORT, status, cause)) {
      // If this rank vanished now, its peers could fail and be blamed before its report arrived.
      notices.awaitEnd();
    } else {
      LastWords.announce(rank, cause);
      pmi.write(PmiWire.V1.encode(PmiMessage.of("abort").with("exitcode", status)));
    }
    LastWords.halt(status);
  }

  @Override
  public void finish() {
    if (notices != null) {
      notices.stop();
    }
    require(PmiMessage.of("finalize"), "finalize_ack");
  }

  private boolean tellAgent(Verb verb, int status, String text) {
    return control != null && control.write(new ControlMessage(verb, status, text).encode());
  }

  private PmiMessage keyRequest(String command, String key) {
    return PmiMessage.of(command).with("kvsname", keySpace).with("key", key);
  }

  private PmiMessage require(PmiMessage request, String expected) {
    PmiMessage reply = exchange(request, expected);
    if (!reply.succeeded()) {
      throw new BootstrapException(
          "the launcher refused the PMI request " + request.command() + ": " + reply.fields());
    }
    return reply;
  }

  private PmiMessage exchange(PmiMessage request, String expected) {
    PmiMessage reply = line.exchange(request);
    if (reply == null) {
      throw new BootstrapException(
          "rank "
              + rank
              + " cannot reach its launcher: PMI_FD names no open socket. A program that stands"
              + " between the launcher and a rank must leave that descriptor open.");
    }
    if (!reply.command().equals(expected)) {
      throw new BootstrapException(
          "the launcher answered " + request.command() + " with " + reply.command());
    }
    return reply;
  }
}

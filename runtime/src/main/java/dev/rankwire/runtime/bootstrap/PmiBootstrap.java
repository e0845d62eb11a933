package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.PmiMessage;
import dev.rankwire.pmi.protocol.ProcessMapping;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank under a launcher that speaks PMI: Rankwire's agent, MPICH's or Slurm's. */
final class PmiBootstrap implements Bootstrap {
  private final int rank;
  private final int size;
  private final boolean spawned;
  private final PmiClient pmi;
  private final InheritedSocket pmiSocket;
  private final @Nullable InheritedSocket control;
  private final @Nullable ControlSocketReader controlReader;
  private volatile boolean jobSurvivesCrash;
  private final int @Nullable [] pods;

  PmiBootstrap(
      int rank,
      int size,
      boolean spawned,
      PmiClient pmi,
      InheritedSocket pmiSocket,
      @Nullable InheritedSocket control) {
    this.rank = rank;
    this.size = size;
    this.pmi = pmi;
    this.pmiSocket = pmiSocket;
    this.spawned = spawned;
    this.control = control;
    controlReader = control == null ? null : new ControlSocketReader(control);
    String mapping = pmi.mapping();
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

  /** Not the parent, which may be a script that starts this rank alone. */
  @Override
  public long launcherPid() {
    return pmiSocket.creatorPid();
  }

  @Override
  public void put(String key, String value) {
    pmi.put(key, value);
  }

  @Override
  public void fence() {
    pmi.fence();
  }

  @Override
  public @Nullable String get(String key) {
    return pmi.get(key);
  }

  @Override
  public int appNumber() {
    return Math.max(0, pmi.appNumber());
  }

  @Override
  public int universeSize() {
    return Math.max(size, pmi.universeSize());
  }

  @Override
  public @Nullable String podName() {
    return control == null ? null : pmi.get(PmiMessage.POD_KEY);
  }

  @Override
  public int firstRankInJob() {
    String first = control != null && spawned ? pmi.get(PmiMessage.FIRST_RANK_KEY) : null;
    return first == null ? 0 : Integer.parseInt(first);
  }

  @Override
  public @Nullable String parentPort() {
    return spawned ? pmi.get(SpawnRequest.PARENT_PORT) : null;
  }

  @Override
  public String spawn(SpawnRequest request) {
    return pmi.spawn(request);
  }

  @Override
  public @Nullable String serviceName(NameOperation operation, String service, String port) {
    return pmi.serviceName(operation, service, port);
  }

  @Override
  public void reportTransport(String name) {
    tellAgent(Verb.TRANSPORT, 0, name);
  }

  @Override
  public void reportWarning(String message) {
    if (!tellAgent(Verb.WARNING, 0, message)) {
      LocalAbort.warn(rank, message);
    }
  }

  @Override
  public void reply(ControlMessage reply) {
    tellAgent(reply.verb(), reply.status(), reply.text());
  }

  @Override
  public void listen(Verb verb, Consumer<ControlMessage> listener) {
    if (controlReader != null) {
      controlReader.listen(verb, listener);
    }
  }

  @Override
  public void reportJoined() {
    jobSurvivesCrash = tellAgent(Verb.JOINED, 0, "");
  }

  @Override
  public void reportWatchesTermination() {
    tellAgent(Verb.WATCHES_TERMINATION, 0, "");
  }

  @Override
  public void crash(String cause) {
    LocalAbort.flush();
    if (jobSurvivesCrash && tellAgent(Verb.CRASH, 1, cause)) {
      LocalAbort.halt(1);
    }
    abort(1, cause);
  }

  @Override
  public void abort(int status, String cause) {
    LocalAbort.flush();
    if (controlReader != null && tellAgent(Verb.ABORT, status, cause)) {
      // If this rank vanished now, its peers could fail and be blamed before its report arrived.
      controlReader.awaitEnd();
    } else {
      LocalAbort.printCause(rank, cause);
      pmi.abort(status);
    }
    LocalAbort.halt(status);
  }

  @Override
  public void finish() {
    if (controlReader != null) {
      controlReader.stop();
    }
    pmi.finish();
  }

  private boolean tellAgent(Verb verb, int status, String text) {
    return control != null && control.write(new ControlMessage(verb, status, text).encode());
  }
}

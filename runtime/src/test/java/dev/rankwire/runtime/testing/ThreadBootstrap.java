package dev.rankwire.runtime.testing;

import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ControlMessage.Verb;
import dev.rankwire.pmi.protocol.LinkMessage.NameOperation;
import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.runtime.bootstrap.Bootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;

/** A bootstrap for ranks that are threads of this JVM. Like PMI, it shows a put after a fence. */
public final class ThreadBootstrap implements Bootstrap {
  /** What {@link #abort} throws. */
  public static final class Aborted extends Error {
    private static final long serialVersionUID = 1L;

    public final int status;

    Aborted(int status, String cause) {
      super(cause);
      this.status = status;
    }
  }

  public final List<String> transports = new CopyOnWriteArrayList<>();
  public final List<String> warnings = new CopyOnWriteArrayList<>();

  private final Map<String, String> unpublished = new ConcurrentHashMap<>();
  private ThreadLauncher launcher = new ThreadLauncher();
  private String parentPort;
  private final int rank;
  private final int[] pods;
  private final Map<String, String> keys;
  private final Phaser fences;
  private final List<ThreadBootstrap> job;
  private final List<ControlMessage> deaths = new ArrayList<>();
  private Consumer<ControlMessage> onDeath = deaths::add;

  private ThreadBootstrap(
      int rank, int[] pods, Map<String, String> keys, Phaser fences, List<ThreadBootstrap> job) {
    this.job = job;
    this.rank = rank;
    this.pods = pods;
    this.keys = keys;
    this.fences = fences;
  }

  /** One for each rank of a job, given each rank's pod. */
  public static List<ThreadBootstrap> job(int... pods) {
    Map<String, String> keys = new ConcurrentHashMap<>();
    Phaser fences = new Phaser(pods.length);
    List<ThreadBootstrap> job = new ArrayList<>();
    for (int rank = 0; rank < pods.length; rank++) {
      job.add(new ThreadBootstrap(rank, pods, keys, fences, job));
    }
    return List.copyOf(job);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return pods.length;
  }

  @Override
  public int podOf(int other) {
    return pods[other];
  }

  @Override
  public void put(String key, String value) {
    if (!key.matches("[!-<>-~]{1,64}") || !value.matches("[!-<>-~]{1,1000}")) {
      throw new IllegalArgumentException("PMI would refuse " + key + " " + value);
    }
    unpublished.put(key, value);
  }

  @Override
  public void fence() {
    keys.putAll(unpublished);
    unpublished.clear();
    fences.arriveAndAwaitAdvance();
  }

  @Override
  public String get(String key) {
    return keys.get(key);
  }

  /** Makes this rank one of a spawned group, or of one that spawns. */
  void join(ThreadLauncher shared, String port) {
    launcher = shared;
    parentPort = port;
  }

  @Override
  public String podName() {
    return launcher.podName(pods[rank]);
  }

  @Override
  public String parentPort() {
    return parentPort;
  }

  @Override
  public String spawn(SpawnRequest request) {
    return launcher.spawn(request);
  }

  @Override
  public String serviceName(NameOperation operation, String service, String port) {
    return launcher.serviceName(operation, service, port);
  }

  @Override
  public void reportTransport(String name) {
    transports.add(name);
  }

  @Override
  public void reportWarning(String message) {
    warnings.add(message);
  }

  @Override
  public void abort(int status, String cause) {
    throw new Aborted(status, cause);
  }

  @Override
  public void finish() {}

  @Override
  public synchronized void listen(Verb verb, Consumer<ControlMessage> listener) {
    if (verb == Verb.LOST) {
      onDeath = listener;
      deaths.forEach(listener);
    }
  }

  /** As for a death: later fences no longer wait for this rank, and those that listen are told. */
  public void leave() {
    fences.arriveAndDeregister();
    job.forEach(other -> other.hear(new ControlMessage(Verb.LOST, rank, "has vanished")));
  }

  /** Tells this rank alone of a death. */
  public synchronized void hear(ControlMessage death) {
    onDeath.accept(death);
  }
}

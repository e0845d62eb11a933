package dev.rankwire.runtime.testing;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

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
  private final int rank;
  private final int[] pods;
  private final Map<String, String> keys;
  private final Phaser fences;

  private ThreadBootstrap(int rank, int[] pods, Map<String, String> keys, Phaser fences) {
    this.rank = rank;
    this.pods = pods;
    this.keys = keys;
    this.fences = fences;
  }

  /** One for each rank of a job, given each rank's pod. */
  public static List<ThreadBootstrap> job(int... pods) {
    Map<String, String> keys = new ConcurrentHashMap<>();
    Phaser fences = new Phaser(pods.length);
    return IntStream.range(0, pods.length)
        .mapToObj(rank -> new ThreadBootstrap(rank, pods, keys, fences))
        .toList();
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

  /** Later fences no longer wait for this rank. */
  public void leave() {
    fences.arriveAndDeregister();
  }
}

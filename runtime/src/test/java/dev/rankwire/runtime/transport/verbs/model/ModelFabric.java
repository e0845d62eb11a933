package dev.rankwire.runtime.transport.verbs.model;

import dev.rankwire.runtime.testing.ThreadJob;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Nodes with RDMA cards, for ranks that are threads. Card N of each node is on network N, with the
 * address 10.N.0.x/16. Closing the fabric fails the test if any rule of the verbs was broken.
 *
 * <pre>
 * try (ModelFabric fabric = new ModelFabric(Profile.MLX5, 2, 4, seed)) {
 *   fabric.job(8).run(rank -> ...);
 *   assertThat(fabric.process(0).count(ModelCounter.DOORBELLS))...
 * }
 * </pre>
 *
 * The seed decides the model's choices. The order in which threads call it is not seeded.
 */
public final class ModelFabric implements AutoCloseable {
  private static final int MOST_BREACHES_KEPT = 20;

  final Profile profile;
  final long seed;
  final Path folder;

  /** Lasts as long as a rank of a failed test may still hold a handle. */
  final Arena arena = Arena.ofAuto();

  /** Guards all state of the model. */
  final ReentrantLock lock = new ReentrantLock();

  final SplittableRandom random;
  final Wire wire = new Wire(this);
  final Faults faults = new Faults(this);

  /** By local key. */
  final Map<Integer, PinnedRegion> regions = new HashMap<>();

  volatile long lockLimit = Long.MAX_VALUE;
  volatile boolean holdsRelaxedWrites;

  private final List<ModelNode> nodes = new ArrayList<>();
  private final Map<Integer, ModelProcess> processes = new ConcurrentHashMap<>();
  private final List<Throwable> breaches = new CopyOnWriteArrayList<>();
  private int lastNumber = 100;

  public ModelFabric(Profile profile, int nodeCount, int rails, long seed) {
    this.profile = profile;
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    try {
      folder = Files.createTempDirectory("rankwire-model-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (int index = 0; index < nodeCount; index++) {
      nodes.add(new ModelNode(this, index, rails, folder.resolve("node" + index)));
    }
    wire.start();
  }

  /** So many ranks, each in its own pod, that may use only verbs. */
  public ThreadJob job(int ranks) {
    return attach(ThreadJob.spread(ranks).with("TRANSPORTS", "verbs"));
  }

  /** Puts the job's pods on the nodes in turn. */
  public ThreadJob attach(ThreadJob job) {
    return job.within(
        (bootstrap, rank) -> {
          ModelProcess process = newProcess(bootstrap.podOf(bootstrap.rank()) % nodes.size());
          processes.put(bootstrap.rank(), process);
          process.run(rank);
        });
  }

  public ModelProcess newProcess(int node) {
    return new ModelProcess(nodes.get(node));
  }

  /** The process that was last started with this rank. */
  public ModelProcess process(int rank) {
    return processes.get(rank);
  }

  /** The sum over the ranks. */
  public long total(ModelCounter count) {
    return processes.values().stream().mapToLong(process -> process.count(count)).sum();
  }

  public ModelNode node(int index) {
    return nodes.get(index);
  }

  public Stream<Card> cards() {
    return nodes.stream().flatMap(node -> node.cards.stream());
  }

  /** Each process's {@code ulimit -l}. */
  public ModelFabric withLockLimit(long bytes) {
    lockLimit = bytes;
    return this;
  }

  /** Faults that a job must survive: flapping ports, slow neighbours, events, lost datagrams. */
  public ModelFabric withTransientFaults() {
    locked(() -> faults.transients = true);
    return this;
  }

  /** Within so many turns of the wire, one card loses its port or its GID, or stops working. */
  public void breakACardWithin(int turns) {
    locked(() -> faults.fatalTurn = wire.turn + 1 + random.nextInt(turns));
  }

  /** A write to a region with relaxed ordering lands only when something forces it to. */
  public ModelFabric holdingRelaxedWrites() {
    holdsRelaxedWrites = true;
    return this;
  }

  /** While the wire is paused, posted work stays where it is. */
  public void pause(boolean paused) {
    locked(() -> wire.paused = paused);
  }

  /** For a test that expects breaches: returns their messages, and forgets them. */
  public List<String> takeBreaches() {
    List<Throwable> taken = List.copyOf(breaches);
    breaches.removeAll(taken);
    return taken.stream().map(Throwable::getMessage).toList();
  }

  @Override
  public void close() {
    locked(wire::stop);
    Resource.forget(this);
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throwIfBreached();
  }

  void throwIfBreached() {
    if (!breaches.isEmpty()) {
      throw new AssertionError(this + ": " + breaches, breaches.getFirst());
    }
  }

  @Override
  public String toString() {
    return "%s on %d nodes with seed %d".formatted(profile, nodes.size(), seed);
  }

  void record(Throwable breach) {
    if (breaches.size() < MOST_BREACHES_KEPT) {
      breaches.add(breach);
    }
  }

  void locked(Runnable action) {
    lock.lock();
    try {
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /** For keys, queue pairs and LIDs, so that one used in the wrong place names nothing. */
  int nextNumber() {
    return ++lastNumber;
  }

  Card cardThat(Predicate<Card> matches) {
    return cards().filter(matches).findAny().orElse(null);
  }
}

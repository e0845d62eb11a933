package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.JobSecretExchange;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Verbs transports that one thread drives, so that a test decides who polls and when. */
final class Ranks implements AutoCloseable {
  /** How a long message went. */
  enum Way {
    READ,
    PUT
  }

  /** One rank, and what it has received. */
  static final class End implements FrameSink {
    final List<byte[]> frames = new ArrayList<>();
    final List<String> failures = new ArrayList<>();
    final ThreadBootstrap bootstrap;
    final Registry registry;
    final VerbsTransport transport;

    /** False while the rank's program is busy with something else. */
    boolean polls = true;

    /** With {@code asAJobDoes}, it goes on to connect to the next pod. */
    End(ThreadBootstrap bootstrap, String settings, boolean asAJobDoes) {
      Map<String, String> environment = new HashMap<>(Map.of("RANKWIRE_ADDRESS", "127.0.0.1"));
      for (String setting : settings.split(" ", -1)) {
        String[] parts = setting.split("=", 2);
        environment.put("RANKWIRE_VERBS_" + parts[0], parts[parts.length - 1]);
      }
      this.bootstrap = bootstrap;
      this.registry = new Registry(environment);
      TransportContext context =
          new TransportContext(bootstrap, registry, JobSecretExchange.run(bootstrap), this);
      this.transport =
          asAJobDoes ? VerbsTransport.forOwnGroup(context) : new VerbsTransport(context);
      bootstrap.fence();
      if (asAJobDoes) {
        transport.verify();
      }
    }

    /** For a rank that has a thread of its own. */
    void until(BooleanSupplier condition) {
      while (!condition.getAsBoolean()) {
        assertThat(failures).isEmpty();
        if (!transport.poll()) {
          transport.await(500_000);
        }
      }
    }

    long count(Counter counter) {
      return registry.count(counter);
    }

    @Override
    public void onFrame(int peer, long word0, long word1, long word2, long payload, int length) {
      frames.add(NativeMemory.toBytes(payload, length));
    }

    @Override
    public void onPeerFailed(int peer, String cause) {
      failures.add(cause);
    }
  }

  private final End[] ends;

  /** Each rank's settings, as in {@code "DEVICES=rxe0 MTU=1024"}. */
  Ranks(String... settings) {
    this(ThreadJob.spread(settings.length), settings);
  }

  /** The same on the model, where each rank has a pod of its own. */
  Ranks(ModelFabric fabric, String... settings) {
    this(fabric.job(settings.length), settings);
  }

  private Ranks(ThreadJob job, String[] settings) {
    End[] opened = new End[settings.length];
    job.launch(boot -> opened[boot.rank()] = new End(boot, settings[boot.rank()], false));
    ends = opened;
  }

  /** So many ranks on the model, with the default settings. */
  static Ranks on(ModelFabric fabric, int size) {
    return new Ranks(fabric, Collections.nCopies(size, "").toArray(String[]::new));
  }

  /** Two ranks on different devices, so that their packets cross the bridge. */
  static Ranks acrossTheBridge(String settings) {
    return new Ranks("DEVICES=rxe0 " + settings, "DEVICES=rxe1 " + settings).connected();
  }

  static byte[] pattern(int seed, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  End get(int rank) {
    return ends[rank];
  }

  Link link(int from, int to) {
    return ends[from].transport.link(to);
  }

  /** Once ranks 0 and 1 have exchanged a frame, which is then forgotten. */
  Ranks connected() {
    exchange(0, 1, 1, 0);
    exchange(1, 0, 1, 0);
    return this;
  }

  /** Once rank 0 has exchanged a frame with every other. */
  Ranks connectedToFirst() {
    for (int peer = 1; peer < ends.length; peer++) {
      ends[peer].polls = false;
    }
    for (int peer = 1; peer < ends.length; peer++) {
      ends[peer].polls = true;
      exchange(0, peer, 1, 8);
      exchange(peer, 0, 1, 8);
      ends[peer].polls = false;
    }
    for (End end : ends) {
      end.polls = true;
    }
    return this;
  }

  /**
   * Starts 100 puts of 8 bytes from rank 0 with no poll, checks that they arrive, and returns how
   * many the device was given meanwhile.
   */
  long putsInFlight() {
    Region window = Region.of(ByteBuffer.allocateDirect(800));
    byte[] expected = pattern(1, 800);
    RemoteMemory memory = link(0, 1).remoteMemory();
    AtomicInteger done = new AtomicInteger();
    try (BulkTransfer.Exposure exposure = link(1, 0).remoteMemory().expose(window)) {
      for (int at = 0; at < 800; at += 8) {
        memory.write(
            exposure.descriptor(), at, Region.of(expected).slice(at, 8), done::incrementAndGet);
      }
      long started = ends[0].count(Counter.VERBS_WRITTEN_BYTES) / 8;
      memory.flush(exposure.descriptor(), done::incrementAndGet);
      until(() -> done.get() == 101);
      assertThat(NativeMemory.toBytes(window.address(), 800)).isEqualTo(expected);
      System.out.println("COUNT puts in flight: " + started);
      return started;
    }
  }

  /** Polls until the condition holds. A link that fails meanwhile fails the test. */
  void until(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      step();
      for (End end : ends) {
        if (!end.failures.isEmpty()) {
          throw new AssertionError(end.failures.getFirst());
        }
      }
    }
  }

  void untilAllHaveFailed() {
    for (End end : ends) {
      while (end.failures.isEmpty()) {
        step();
      }
    }
  }

  void send(int from, int to, byte[] payload) {
    until(() -> link(from, to).trySend(0, 0, 0, Region.of(payload), 0, payload.length));
  }

  /** Sends frames, and checks that exactly those arrive. */
  void exchange(int from, int to, int frames, int length) {
    for (int number = 0; number < frames; number++) {
      send(from, to, pattern(number, length));
    }
    expect(to, frames, length);
  }

  void expect(int rank, int frames, int length) {
    List<byte[]> received = ends[rank].frames;
    until(() -> received.size() >= frames);
    assertThat(received).hasSize(frames);
    for (int number = 0; number < frames; number++) {
      assertSame(MemorySegment.ofArray(received.get(number)), pattern(number, length));
    }
    received.clear();
  }

  /** Moves a buffer from rank 0 to rank 1 as messaging does: by read if it can, else by put. */
  Way transfer(Object source, Object target) {
    AtomicBoolean done = new AtomicBoolean();
    BulkTransfer sender = link(0, 1).bulk();
    BulkTransfer receiver = link(1, 0).bulk();
    try (BulkTransfer.Exposure exposedSource = sender.exposeSource(Region.of(source))) {
      if (exposedSource != null) {
        assertThat(
                receiver.get(exposedSource.descriptor(), Region.of(target), () -> done.set(true)))
            .isTrue();
        until(done::get);
        return Way.READ;
      }
    }
    try (BulkTransfer.Exposure exposedTarget = receiver.exposeTarget(Region.of(target))) {
      assertThat(sender.put(exposedTarget.descriptor(), Region.of(source), () -> done.set(true)))
          .isTrue();
      until(done::get);
      return Way.PUT;
    }
  }

  /** Fills the source, transfers it, and compares. */
  Way transferPattern(int seed, MemorySegment source, MemorySegment target) {
    byte[] expected = pattern(seed, (int) source.byteSize());
    source.copyFrom(MemorySegment.ofArray(expected));
    Way way = transfer(source, target);
    assertSame(target, expected);
    return way;
  }

  static void assertSame(MemorySegment actual, byte[] expected) {
    assertThat(actual.mismatch(MemorySegment.ofArray(expected)))
        .as("first wrong byte")
        .isEqualTo(-1);
  }

  private void step() {
    boolean worked = false;
    for (End end : ends) {
      worked |= end.polls && end.transport.poll();
    }
    if (!worked) {
      ends[0].transport.await(500_000);
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new AssertionError("timed out");
    }
  }

  @Override
  public void close() {
    for (End end : ends) {
      end.transport.close();
    }
  }
}

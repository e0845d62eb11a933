package dev.rankwire.benchmarks.links;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** The messages of one link's check, in a job of two. Rank 0 times, and rank 1 answers. */
final class LinkTraffic {
  private static final int LONG_MESSAGE = 1 << 20;
  private static final int BURST = 4;

  /** Inline, in a send buffer, across packets, and by rendezvous. */
  private static final int[] CHECKED_SIZES = {1, 100, 4097, 65_537, LONG_MESSAGE};

  private static final long TIMING_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final int MIN_TIMINGS = 2;
  private static final int TIMEOUT_SECONDS = 60;
  private static final int TAG = 0;
  private static final long STOP = 0;
  private static final long PING = 1;
  private static final long BURST_FOLLOWS = 2;

  private final Rank rank;
  private final int peer;
  private final MemorySegment word;
  private final Region wordRegion;
  private final MemorySegment data;

  LinkTraffic(Rank rank, Arena arena) {
    this.rank = rank;
    peer = 1 - rank.world().rank();
    word = arena.allocate(JAVA_LONG);
    wordRegion = Region.of(word);
    data = arena.allocate((long) BURST * LONG_MESSAGE);
  }

  /** Both ends send each size, and compare every byte that they get. */
  void checkData() {
    for (int size : CHECKED_SIZES) {
      MemorySegment outgoing = data.asSlice(0, size).copyFrom(pattern(size, 1 - peer));
      MemorySegment incoming = data.asSlice(LONG_MESSAGE, size).fill((byte) 0);
      Operation receive = receive(Region.of(incoming));
      finish(send(Region.of(outgoing)));
      finish(receive);
      long wrong = incoming.mismatch(pattern(size, peer));
      if (wrong >= 0) {
        throw new TransportException(
            "wrong data at byte %d of a message of %d bytes".formatted(wrong, size));
      }
    }
  }

  private static MemorySegment pattern(int size, int sender) {
    byte[] bytes = new byte[size];
    new SplittableRandom(2L * size + sender).nextBytes(bytes);
    return MemorySegment.ofArray(bytes);
  }

  double latencyMicros() {
    return medianNanos(PING) / 2e3;
  }

  double gigabitsPerSecond() {
    return 8.0 * data.byteSize() / medianNanos(BURST_FOLLOWS);
  }

  void stop() {
    word.set(JAVA_LONG, 0, STOP);
    finish(send(wordRegion));
  }

  void answerUntilStopped() {
    while (true) {
      finish(receive(wordRegion));
      long request = word.get(JAVA_LONG, 0);
      if (request == STOP) {
        return;
      }
      if (request == BURST_FOLLOWS) {
        burst();
      }
      finish(send(wordRegion));
    }
  }

  private double medianNanos(long request) {
    List<Long> timings = new ArrayList<>();
    word.set(JAVA_LONG, 0, request);
    long end = System.nanoTime() + TIMING_NANOS;
    while (timings.size() < MIN_TIMINGS || System.nanoTime() < end) {
      long start = System.nanoTime();
      finish(send(wordRegion));
      if (request == BURST_FOLLOWS) {
        burst();
      }
      finish(receive(wordRegion));
      timings.add(System.nanoTime() - start);
    }
    timings.sort(null);
    return timings.get((timings.size() - 1) / 2);
  }

  private void burst() {
    List<Operation> operations = new ArrayList<>();
    for (long at = 0; at < data.byteSize(); at += LONG_MESSAGE) {
      Region part = Region.of(data.asSlice(at, LONG_MESSAGE));
      operations.add(peer == 1 ? send(part) : receive(part));
    }
    operations.forEach(this::finish);
  }

  private Operation send(Region region) {
    return rank.messenger().send(region, rank.world(), peer, TAG);
  }

  private Operation receive(Region region) {
    return rank.messenger().receive(region, rank.world(), peer, TAG);
  }

  private void finish(Operation operation) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    for (int idle = 0; !operation.isDone(); idle = rank.progress().step(idle)) {
      if (System.nanoTime() > deadline) {
        throw new TransportException("a message took over " + TIMEOUT_SECONDS + " seconds");
      }
    }
    MpiFailure failure = operation.failure();
    if (failure != null) {
      throw failure;
    }
    operation.release();
  }
}

package dev.rankwire.runtime.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Two ranks exchange frames and long messages while a card of the model breaks. What arrives must
 * be right and in order, and then either everything arrives or both ends report the failure, once.
 */
public final class BrokenCardRun {
  /** A neighbour that does not answer is given up after a tenth of a second. */
  private static final String IMPATIENT = "ACK_TIMEOUT=12";

  private static final int FRAMES = 150;
  private static final int FRAMES_PER_TRANSFER = 30;

  private final Ranks ranks;
  private final int[] lengths;
  private final Random random;
  private final int[] sent = new int[2];
  private final List<BulkTransfer.Exposure> exposures = new ArrayList<>();
  private int transfersUnderWay;

  private BrokenCardRun(Ranks ranks, Random random) {
    this.ranks = ranks;
    this.random = random;
    this.lengths = random.ints(FRAMES, 0, 15).map(bits -> random.nextInt(1 << bits)).toArray();
  }

  public static void run(ModelFabric fabric, Random random) {
    try (Ranks ranks = new Ranks(fabric, IMPATIENT, IMPATIENT)) {
      if (random.nextInt(4) > 0) {
        ranks.connected();
      }
      fabric.breakACardWithin(300);
      new BrokenCardRun(ranks, random).exchange();
    }
    assertThat(fabric.total(ModelCounter.PINNED_BYTES)).as("pinned after closing").isZero();
  }

  private void exchange() {
    while (!isComplete() && (ranks.get(0).failures.isEmpty() || ranks.get(1).failures.isEmpty())) {
      int from = random.nextInt(2);
      int number = sent[from];
      if (number < FRAMES && trySend(from, Ranks.pattern(number, lengths[number]))) {
        sent[from]++;
        if (number % FRAMES_PER_TRANSFER == 1) {
          startTransfer(from, number);
        }
      }
      ranks.get(random.nextInt(2)).transport.poll();
      assertThat(Thread.currentThread().isInterrupted()).as("timed out").isFalse();
    }
    exposures.forEach(BulkTransfer.Exposure::close);
    for (int rank = 0; rank < 2; rank++) {
      List<byte[]> frames = ranks.get(rank).frames;
      for (int number = 0; number < frames.size(); number++) {
        Ranks.assertSame(
            MemorySegment.ofArray(frames.get(number)), Ranks.pattern(number, lengths[number]));
      }
      assertThat(ranks.get(rank).failures)
          .hasSizeLessThan(2)
          .allSatisfy(cause -> assertThat(cause).contains("rank 0", "rank 1"));
    }
  }

  private boolean trySend(int from, byte[] payload) {
    return ranks.link(from, 1 - from).trySend(0, 0, 0, Region.of(payload), 0, payload.length);
  }

  private void startTransfer(int from, int seed) {
    byte[] expected = Ranks.pattern(seed, random.nextInt(1 << 16, 1 << 19));
    ByteBuffer source = ByteBuffer.allocateDirect(expected.length).put(0, expected);
    byte[] target = new byte[expected.length];
    BulkTransfer.Exposure exposed =
        ranks.link(from, 1 - from).bulk().exposeSource(Region.of(source));
    if (exposed != null) {
      exposures.add(exposed);
      BulkTransfer.Completion check =
          () -> {
            Ranks.assertSame(MemorySegment.ofBuffer(source), target);
            transfersUnderWay--;
          };
      if (ranks.link(1 - from, from).bulk().get(exposed.descriptor(), Region.of(target), check)) {
        transfersUnderWay++;
      }
    }
  }

  private boolean isComplete() {
    return transfersUnderWay == 0
        && ranks.get(0).frames.size() == FRAMES
        && ranks.get(1).frames.size() == FRAMES;
  }
}

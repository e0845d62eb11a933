package dev.rankwire.runtime.transport.verbs.eager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Soft-RoCE places a write's bytes in order. A device need not. */
class FastPathRingTest {
  @Test
  void aFrameIsSeenOnlyWhenWholeInWhateverOrderItsBytesArrive() {
    Random random = new Random(1);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(FastPathRing.BYTES, 64);
      MemorySegment image = arena.allocate(FastPathRing.SLOT_BYTES, 64);
      FastPathRing ring = new FastPathRing(memory.address());
      for (int sequence = 0; sequence < 4 * FastPathRing.SLOTS; sequence++) {
        int length = sequence % 5 == 0 ? FastPathRing.MAX_PAYLOAD : random.nextInt(100);
        int bytes = FastPathRing.slotBytes(length);
        // Mostly zeros, so that old and new content often agree.
        image.fill((byte) 0).set(ValueLayout.JAVA_BYTE, bytes - 1, (byte) random.nextInt(3));
        NativeMemory.putInt(image.address() + FastPathRing.FRAME + FrameLayout.SEQUENCE, sequence);
        NativeMemory.putInt(
            image.address() + FastPathRing.FRAME + FrameLayout.KIND_AND_LENGTH, length);
        ring.seal(image.address(), bytes);

        MemorySegment slot = memory.asSlice(ring.slot() - memory.address(), bytes);
        List<Integer> order = new ArrayList<>(IntStream.range(0, bytes).boxed().toList());
        Collections.shuffle(order, random);
        for (int offset : order) {
          slot.set(ValueLayout.JAVA_BYTE, offset, image.get(ValueLayout.JAVA_BYTE, offset));
          boolean whole = slot.mismatch(image.asSlice(0, bytes)) < 0;
          assertThat(ring.peek(sequence) != 0).isEqualTo(whole);
        }
        ring.advance();
      }
    }
  }

  @Test
  void aFrameOfAnEarlierLapIsNotSeenAgainWhenTheSequenceWraps() {
    try (Arena arena = Arena.ofConfined()) {
      FastPathRing ring = new FastPathRing(arena.allocate(FastPathRing.BYTES, 64).address());
      ring.seal(ring.slot(), FastPathRing.slotBytes(0));
      assertThat(ring.peek(0)).isNotZero();
      IntStream.range(0, FastPathRing.SLOTS).forEach(_ -> ring.advance());
      assertThat(ring.peek(0)).isZero();
    }
  }
}

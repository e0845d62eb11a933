package dev.rankwire.runtime.transport.verbs.eager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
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
class FrameRingTest {
  @Test
  void aFrameIsSeenOnlyWhenWholeInWhateverOrderItsBytesArrive() {
    Random random = new Random(1);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(FrameRing.BYTES, 64);
      MemorySegment image = arena.allocate(FrameRing.SLOT_BYTES, 64);
      FrameRing ring = new FrameRing(memory.address());
      for (int sequence = 0; sequence < 4 * FrameRing.SLOTS; sequence++) {
        int length = sequence % 5 == 0 ? FrameRing.MAX_PAYLOAD : random.nextInt(100);
        int bytes = FrameRing.slotBytes(length);
        // Mostly zeros, so that old and new content often agree.
        image.fill((byte) 0).set(ValueLayout.JAVA_BYTE, bytes - 1, (byte) random.nextInt(3));
        NativeMemory.putInt(image.address() + FrameRing.FRAME + Frame.SEQUENCE, sequence);
        NativeMemory.putInt(image.address() + FrameRing.FRAME + Frame.KIND_AND_LENGTH, length);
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
      FrameRing ring = new FrameRing(arena.allocate(FrameRing.BYTES, 64).address());
      ring.seal(ring.slot(), FrameRing.slotBytes(0));
      assertThat(ring.peek(0)).isNotZero();
      IntStream.range(0, FrameRing.SLOTS).forEach(_ -> ring.advance());
      assertThat(ring.peek(0)).isZero();
    }
  }
}

package dev.rankwire.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RegionTest {
  private static final int BYTES = 40_000;

  private static List<Object> buffers() {
    return List.of(
        new byte[BYTES],
        new boolean[BYTES],
        new char[BYTES / 2],
        new short[BYTES / 2],
        new int[BYTES / 4],
        new float[BYTES / 4],
        new long[BYTES / 8],
        new double[BYTES / 8],
        ByteBuffer.allocateDirect(BYTES).position(5).limit(9),
        ByteBuffer.allocate(BYTES).asLongBuffer(),
        DoubleBuffer.allocate(BYTES / 8 + 3).position(3).slice(),
        Arena.ofAuto().allocate(BYTES),
        MemorySegment.ofArray(new int[BYTES / 4]));
  }

  @Test
  void anyRangeCopiesBetweenAnyTwoKindsOfBuffer() {
    SplittableRandom random = new SplittableRandom(1);
    byte[] pattern = new byte[BYTES];
    for (int i = 0; i < BYTES; i++) {
      pattern[i] = (byte) random.nextInt(2); // A boolean array can hold these too.
    }
    for (Object from : buffers()) {
      Region source = Region.of(from);
      assertThat(source.size()).isEqualTo(BYTES);
      Region.of(pattern).copyTo(0, source, 0, BYTES);
      for (int alignment : new int[] {1, 8}) {
        for (Object to : buffers()) {
          int length = random.nextBoolean() ? 8 : random.nextInt(BYTES / 2) / alignment * alignment;
          int offset = random.nextInt(BYTES / 2) / alignment * alignment;
          int targetOffset = random.nextInt(BYTES / 2) / alignment * alignment;
          source.copyTo(offset, Region.of(to), targetOffset, length);

          byte[] expected = new byte[BYTES];
          System.arraycopy(pattern, offset, expected, targetOffset, length);
          byte[] actual = new byte[BYTES];
          Region.of(to).copyTo(0, Region.of(actual), 0, BYTES);
          assertThat(actual).as("%s to %s", from.getClass(), to.getClass()).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void shortCopiesMayOverlapEitherWay() {
    byte[] pattern = new byte[100];
    new SplittableRandom(2).nextBytes(pattern);
    for (int length = 0; length <= 40; length++) {
      for (int to = 20; to <= 40; to++) {
        ByteBuffer memory = ByteBuffer.allocateDirect(pattern.length).put(0, pattern);
        Region region = Region.of(memory);
        region.copyTo(30, region, to, length);

        byte[] expected = pattern.clone();
        System.arraycopy(expected, 30, expected, to, length);
        assertThat(memory).isEqualTo(ByteBuffer.wrap(expected));
      }
    }
  }

  @Test
  void aViewOfASegmentsBufferKnowsItsArena() {
    try (Arena arena = Arena.ofConfined()) {
      Region view =
          new Region().set(Region.of(arena.allocate(16).asByteBuffer().asLongBuffer().slice()));
      assertThat(view.scope()).isEqualTo(arena.scope());
      assertThat(view.wrap(new int[1]).scope()).isNull();
    }
  }

  @Test
  void aSlicedBufferStartsAtItsOwnFirstElement() {
    int[] array = new int[4];
    Region.of(new int[] {7}).copyTo(0, Region.of(IntBuffer.wrap(array, 2, 2).slice()), 0, 4);
    assertThat(array).containsExactly(0, 0, 7, 0);
  }

  @Test
  void whatIsNotABufferIsRefusedByName() {
    assertThatThrownBy(() -> Region.of(new String[1])).hasMessageContaining("java.lang.String[]");
    assertThatThrownBy(() -> Region.of(null)).hasMessageContaining("null");
    assertThatThrownBy(() -> Region.of(CharBuffer.wrap("text"))).isInstanceOf(MpiFailure.class);
    MemorySegment freed;
    try (Arena arena = Arena.ofConfined()) {
      freed = arena.allocate(8);
    }
    assertThatThrownBy(() -> Region.of(freed)).hasMessageContaining("arena is closed");
  }

  @Test
  void anyByteButZeroBecomesTrue() {
    byte[] bytes = new byte[259];
    byte[] expected = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) i;
      expected[i] = (byte) (bytes[i] == 0 ? 0 : 1);
    }
    Region booleans = Region.of(new boolean[bytes.length + 1]).slice(1, bytes.length);

    Region.of(bytes).copyTo(0, booleans, 0, bytes.length);

    assertThat(booleans.copy().array()).isEqualTo(expected);
  }
}

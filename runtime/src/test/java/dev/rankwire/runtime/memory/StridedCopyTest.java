package dev.rankwire.runtime.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StridedCopyTest {
  private static final int BYTES = 2048;

  private final Random random = new Random(7);

  @Test
  void runsMoveAsTheyWouldOneByOneInEveryKindOfBuffer() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment packed = arena.allocate(BYTES);
      double[] doubles = new double[BYTES / Double.BYTES];
      int[] ints = new int[BYTES / Integer.BYTES];
      MemorySegment memory = arena.allocate(BYTES);
      for (int trial = 0; trial < 300; trial++) {
        for (boolean pack : List.of(true, false)) {
          check(Region.of(doubles), MemorySegment.ofArray(doubles), packed, pack);
          check(Region.of(ints), MemorySegment.ofArray(ints), packed, pack);
          check(Region.of(memory), memory, packed, pack);
        }
      }
    }
  }

  private void check(Region region, MemorySegment buffer, MemorySegment packed, boolean pack) {
    int unit = List.of(1, 4, 8).get(random.nextInt(3));
    int bytes = unit * (1 + random.nextInt(40 / unit));
    int stride = (bytes + unit * random.nextInt(3)) * (random.nextBoolean() ? 1 : -1);
    int step = bytes + random.nextInt(3);
    int runs = random.nextInt(12);
    int start = BYTES / 2 + unit * random.nextInt(3);
    byte[] spread = randomize(buffer);
    byte[] dense = randomize(packed);
    for (int run = 0; run < runs; run++) {
      if (pack) {
        System.arraycopy(spread, start + run * stride, dense, run * step, bytes);
      } else {
        System.arraycopy(dense, run * step, spread, start + run * stride, bytes);
      }
    }
    StridedCopy.copy(region, pack, start, stride, packed.address(), step, bytes, runs);
    assertThat(buffer.mismatch(MemorySegment.ofArray(spread))).isEqualTo(-1);
    assertThat(packed.mismatch(MemorySegment.ofArray(dense))).isEqualTo(-1);
  }

  private byte[] randomize(MemorySegment memory) {
    byte[] bytes = new byte[BYTES];
    random.nextBytes(bytes);
    MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, 0, BYTES);
    return bytes;
  }
}

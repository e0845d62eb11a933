package dev.rankwire.runtime.datatype;

import static dev.rankwire.runtime.datatype.TypeConstructors.contiguous;
import static dev.rankwire.runtime.datatype.TypeConstructors.struct;
import static dev.rankwire.runtime.datatype.TypeConstructors.vector;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.datatype.CopyPlan.Loop;
import dev.rankwire.runtime.datatype.CopyPlan.Run;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CopyPlanTest {
  private static final TypeMap DOUBLE = TypeMap.of(BasicType.DOUBLE);

  @Test
  void aVectorIsOneLoopWhateverItsCount() {
    long count = 1L << 40;
    assertThat(vector(count, 3, 40, DOUBLE).plan())
        .isEqualTo(new Loop(count, 40, new Run(0, 24), count * 24));
  }

  @Test
  void loopsThatContinueEachOtherBecomeOne() {
    assertThat(vector(5, 1, 64, vector(4, 1, 16, DOUBLE)).plan())
        .isEqualTo(new Loop(20, 16, new Run(0, 8), 160));
  }

  @Test
  void blocksThatTouchAreOneRunAndNeedNoLayout() {
    TypeMap touching = struct(new long[] {2, 1}, new long[] {0, 16}, i -> DOUBLE);
    assertThat(contiguous(10, touching).plan()).isEqualTo(new Run(0, 240));
    double[] array = new double[30];
    assertThat(touching.select(Region.of(array), 0, 10).array()).isSameAs(array);
  }

  /** A type, and where each of its packed bytes lies. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Sample(TypeMap type, long[] places) {
    long[] placesOf(long count, long stride) {
      return LongStream.range(0, count)
          .flatMap(i -> LongStream.of(places).map(place -> place + i * stride))
          .toArray();
    }
  }

  /** The counts straddle those at which a plan changes its loop. */
  @Test
  void anyRangeOfAnyNumberOfItemsMovesAsItWouldByteByByte() {
    Random random = new Random(3);
    for (int trial = 0; trial < 400; trial++) {
      Sample sample = sample(random, 1 + random.nextInt(2));
      int count = List.of(1, 3, 9, 130).get(random.nextInt(sample.places.length > 300 ? 2 : 4));
      long[] places = sample.placesOf(count, sample.type.extent());
      byte[] buffer = new byte[(int) LongStream.of(places).max().orElseThrow() + 1];
      random.nextBytes(buffer);
      int from = random.nextBoolean() ? 0 : random.nextInt(places.length);
      int length = places.length - from;
      length = random.nextBoolean() ? length : 1 + random.nextInt(length);
      byte[] packed = new byte[length];
      byte[] unpacked = new byte[buffer.length];
      for (int i = 0; i < length; i++) {
        packed[i] = unpacked[(int) places[from + i]] = buffer[(int) places[from + i]];
      }
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment stream = arena.allocate(length);
        sample.type.select(Region.of(buffer), 0, count).read(from, stream.address(), length);
        assertThat(stream.toArray(JAVA_BYTE)).isEqualTo(packed);
        byte[] target = new byte[buffer.length];
        sample.type.select(Region.of(target), 0, count).write(from, stream.address(), length);
        assertThat(target).isEqualTo(unpacked);
      }
    }
  }

  private static Sample sample(Random random, int depth) {
    if (depth == 0) {
      int bytes = List.of(1, 2, 4, 8, 8, 12, 16, 40).get(random.nextInt(8));
      return new Sample(
          contiguous(bytes, TypeMap.of(BasicType.BYTE)), LongStream.range(0, bytes).toArray());
    }
    Sample old = sample(random, depth - 1);
    long span = old.type.trueLowerBound() + old.type.trueExtent();
    int count = List.of(2, 5, 131).get(random.nextInt(old.places.length > 100 ? 2 : 3));
    if (random.nextBoolean()) {
      long stride = span + random.nextInt(9);
      return new Sample(vector(count, 1, stride, old.type), old.placesOf(count, stride));
    }
    List<TypeMap> parts = new ArrayList<>();
    LongStream.Builder places = LongStream.builder();
    for (int i = 0; i < count; i++) {
      long start = i * (span + 2) + random.nextInt(3);
      parts.add(old.type.repeated(start, 1, 0));
      LongStream.of(old.places).forEach(place -> places.add(start + place));
    }
    return new Sample(TypeMap.join(parts), places.build().toArray());
  }
}

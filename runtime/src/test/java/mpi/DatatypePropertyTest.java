package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import mpi.NaiveType.Entry;
import org.junit.jupiter.api.Test;

class DatatypePropertyTest {
  private static void forRandomTypes(BiConsumer<NaiveType, Random> property) {
    Random seeds = new Random(1);
    for (int i = 0; i < 1500; i++) {
      long seed = seeds.nextLong();
      Random random = new Random(seed);
      try {
        property.accept(NaiveType.random(random, random.nextInt(4)), random);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
  }

  @Test
  void boundsAreThoseOfTheTypeMap() {
    forRandomTypes(
        (naive, random) -> {
          Datatype type = naive.type();
          assertThat(
                  List.of(
                      type.getSizeBytes(),
                      type.getLbBytes(),
                      type.getExtentBytes(),
                      type.getTrueLbBytes(),
                      type.getTrueExtentBytes()))
              .containsExactly(
                  naive.size(),
                  naive.lb(),
                  naive.extent(),
                  naive.trueLb(),
                  naive.trueUb() - naive.trueLb());
        });
  }

  @Test
  void anyRangeOfTheStreamPacksAndUnpacksTheBytesOfTheTypeMap() {
    forRandomTypes(
        (naive, random) -> {
          int count = random.nextInt(4);
          long origin = -naive.items(0, count).stream().mapToLong(Entry::at).min().orElse(0);
          int[] places = placesOf(naive.items(origin, count));
          byte[] buffer = new byte[IntStream.of(places).max().orElse(-1) + 1];
          random.nextBytes(buffer);
          Region stream = Datatype.mapOf(naive.type()).select(Region.of(buffer), origin, count);
          assertThat(stream.size()).isEqualTo(places.length);
          for (int i = 0; i < 4; i++) {
            int from = i == 0 ? 0 : random.nextInt(places.length + 1);
            int length = i == 0 ? places.length : random.nextInt(places.length - from + 1);
            checkRange(stream, buffer, places, from, length, random);
          }
        });
  }

  private static void checkRange(
      Region stream, byte[] buffer, int[] places, int from, int length, Random random) {
    byte[] packed = new byte[length];
    byte[] fresh = new byte[length];
    random.nextBytes(fresh);
    byte[] unpacked = buffer.clone();
    for (int i = 0; i < length; i++) {
      packed[i] = buffer[places[from + i]];
      unpacked[places[from + i]] = fresh[i];
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment wire = arena.allocate(length);
      stream.read(from, wire.address(), length);
      assertThat(wire.toArray(JAVA_BYTE)).isEqualTo(packed);
      stream.write(from, arena.allocateFrom(JAVA_BYTE, fresh).address(), length);
      assertThat(buffer).isEqualTo(unpacked);
    }
  }

  @Test
  void aBufferOneByteShortAtEitherEndIsRefused() {
    forRandomTypes(
        (naive, random) -> {
          int count = 1 + random.nextInt(3);
          var bytes = IntStream.of(placesOf(naive.items(0, count))).summaryStatistics();
          if (bytes.getCount() > 0) {
            var map = Datatype.mapOf(naive.type());
            int span = bytes.getMax() - bytes.getMin() + 1;
            assertThatThrownBy(
                    () -> map.select(Region.of(new byte[span - 1]), -bytes.getMin(), count))
                .isInstanceOf(MpiFailure.class);
            assertThatThrownBy(
                    () -> map.select(Region.of(new byte[span]), -bytes.getMin() - 1L, count))
                .isInstanceOf(MpiFailure.class);
          }
        });
  }

  @Test
  void aStatusCountsTheValuesOfAnyPrefix() {
    forRandomTypes(
        (naive, random) -> {
          long bytes = 0;
          int values = 0;
          for (Entry entry : naive.items(0, 2).stream().limit(100).toList()) {
            assertThat(new Status(0, 0, bytes).getElements(naive.type())).isEqualTo(values);
            if (entry.bytes() > 1) {
              assertThat(new Status(0, 0, bytes + 1).getElements(naive.type()))
                  .isEqualTo(MPI.UNDEFINED);
            }
            bytes += entry.bytes();
            Status set = new Status();
            set.setElements(naive.type(), ++values);
            assertThat(set.getCountLong(MPI.BYTE)).isEqualTo(bytes);
          }
        });
  }

  @Test
  void external32IsEachValueBigEndian() {
    forRandomTypes(
        (naive, random) -> {
          List<Entry> entries = naive.items(0, 2);
          int[] places = placesOf(entries);
          if (IntStream.of(places).anyMatch(place -> place < 0)) {
            return;
          }
          byte[] buffer = new byte[IntStream.of(places).max().orElse(-1) + 1];
          random.nextBytes(buffer);
          byte[] expected = new byte[1 + places.length];
          byte[] touched = new byte[buffer.length];
          int next = 1;
          boolean reversed = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
          for (Entry entry : entries) {
            for (int i = 0; i < entry.bytes(); i++) {
              int place = (int) entry.at() + (reversed ? entry.bytes() - 1 - i : i);
              expected[next++] = buffer[place];
              touched[place] = buffer[place];
            }
          }
          Datatype type = naive.type();
          type.commit();
          byte[] packed = new byte[1 + (int) type.packExternalSize("external32", 2)];
          assertThat(type.packExternal("external32", buffer, 2, packed, 1)).isEqualTo(next);
          assertThat(packed).isEqualTo(expected);
          byte[] back = new byte[buffer.length];
          assertThat(type.unpackExternal("external32", packed, 1, back, 2)).isEqualTo(next);
          assertThat(back).isEqualTo(touched);
        });
  }

  private static int[] placesOf(List<Entry> entries) {
    return entries.stream()
        .flatMapToInt(e -> IntStream.range((int) e.at(), (int) e.at() + e.bytes()))
        .toArray();
  }
}

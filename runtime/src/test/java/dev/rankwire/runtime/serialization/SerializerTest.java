package dev.rankwire.runtime.serialization;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Registry;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class SerializerTest {
  record Primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

  private record Pair(Object first, Object second) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Kept(int[] values) implements Serializable {}

  record Node(List<Object> parts) implements Serializable {}

  record Unit() implements Serializable {
    static final Unit ONLY = new Unit();

    private Object readResolve() {
      return ONLY;
    }
  }

  static final class Link implements Serializable {
    private static final long serialVersionUID = 1L;
    Link next = this;
  }

  /** Writes one buffer three times, and changes it in between and afterwards. */
  static final class Reuser implements Serializable {
    private static final long serialVersionUID = 1L;
    transient List<Object> read = List.of();

    private void writeObject(ObjectOutputStream out) throws IOException {
      int[] buffer = {1};
      out.writeObject(buffer);
      for (buffer[0] = 2; buffer[0] <= 3; buffer[0]++) {
        out.writeUnshared(buffer);
      }
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      read = List.of(in.readObject(), in.readUnshared(), in.readUnshared());
    }
  }

  private final Serializer serializer = new Serializer(new Registry(Map.of()), 0);

  @SuppressWarnings({"unchecked", "NullAway"})
  private <T> T copyOf(T value) {
    return (T) serializer.read(serializer.toBytes(value));
  }

  private static Object[] everyKindOfArray() {
    return new Object[] {
      new boolean[] {true, false, true}, new byte[] {-1}, new char[] {'é'}, new short[] {-2},
      new int[0], new long[] {1, 2, 3}, new float[] {1.5f}, new double[] {-0.0, Double.NaN},
      new int[0][], new char[][] {null, {}, {'a'}}, new long[][][] {{{1}, null}, null, {}}
    };
  }

  @Test
  void valuesOfEveryKindComeBackEqual() {
    List<Object> values =
        List.of(
            new Primitives(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 0.5f, -0.25),
            new Pair(new Pair("a", List.of(new Pair(1, 2))), Map.of(Thread.State.NEW, int.class)),
            BigInteger.TEN.pow(99),
            BitSet.valueOf(new long[] {5, 6}),
            LocalDate.of(2000, 1, 2),
            new ArrayList<>(List.of(1, 2, 3)).subList(1, 3),
            new TreeMap<>(Map.of(1, 2)).keySet(),
            Map.entry("k", Set.of("v")));
    assertThat(copyOf(values)).isEqualTo(values);
    assertThat(copyOf(new Pair[] {new Pair(1, 2)})).containsExactly(new Pair(1, 2));
    assertThat(copyOf(new Kept(new int[] {4})).values()).containsExactly(4);
    assertThat(copyOf(new ArrayDeque<>(List.of(1, 2)).reversed()).getFirst()).isEqualTo(2);
    int captured = values.size();
    assertThat(copyOf((IntSupplier & Serializable) () -> captured).getAsInt()).isEqualTo(8);
    Object[] arrays = copyOf(everyKindOfArray());
    assertThat(Arrays.deepEquals(arrays, everyKindOfArray())).isTrue();
    for (Object alone : arrays) {
      assertThat(copyOf(alone)).isEqualTo(alone).hasSameClassAs(alone);
    }
    assertThat(arrays[8]).isInstanceOf(int[][].class);
  }

  @Test
  void sharingAndCyclesAreKept() {
    double[] row = {1};
    double[][] matrix = {row, row, {1}};
    Pair pair = new Pair(row, matrix);
    Object[] copy = copyOf(new Object[] {matrix, pair, pair, new Link()});
    double[][] rows = (double[][]) copy[0];
    assertThat(rows[0]).isSameAs(rows[1]).isSameAs(((Pair) copy[1]).first()).isNotSameAs(rows[2]);
    assertThat(((Pair) copy[1]).second()).isSameAs(rows);
    assertThat(copy[1]).isSameAs(copy[2]);
    assertThat(((Link) copy[3]).next).isSameAs(copy[3]);
  }

  @Test
  void aReferenceBackToARecordIsRefusedRatherThanLost() {
    Node node = new Node(new ArrayList<>());
    node.parts().add(new Pair("inner", node));
    assertThatThrownBy(() -> copyOf(node)).hasMessageContainingAll("$Node", "refers back");

    Object[] parts = {null};
    Pair pair = new Pair(new Kept(new int[0]), parts);
    parts[0] = pair;
    assertThatThrownBy(() -> copyOf(pair)).hasMessageContainingAll("$Pair", "refers back");

    // Entered at the array, the same cycle can be built.
    Object[] copy = copyOf(parts);
    assertThat(((Pair) copy[0]).second()).isSameAs(copy);
  }

  @Test
  void aRecordMayResolveToAnother() {
    assertThat(copyOf(new Unit())).isSameAs(Unit.ONLY);
  }

  @Test
  void arraysStayOutOfTheStream() {
    PackedObject packed = serializer.write(new Pair(new double[100][500], new int[9000]));
    assertThat(packed.size() - packed.headSize()).isEqualTo(8 * 100 * 500 + 4 * 9000);
    assertThat(packed.headSize()).isLessThan(2000);
  }

  @Test
  void arraysMoveInPiecesOfAnyLengthAndOrder() {
    PackedObject sent = serializer.write(everyKindOfArray());
    Random random = new Random(1);
    try (Arena arena = Arena.ofConfined()) {
      long staging = arena.allocate(16).address();
      for (int round = 0; round < 50; round++) {
        PackedObject received = serializer.readHead(sent.toBytes(), sent.size());
        Region from = sent.arraysRegion();
        for (long end = from.size(); end > 0; ) {
          long piece = Math.min(end, 1 + random.nextInt(16));
          end -= piece;
          from.read(end, staging, piece);
          received.arraysRegion().write(end, staging, piece);
        }
        assertThat(Arrays.deepEquals((Object[]) serializer.read(received), everyKindOfArray()))
            .isTrue();
      }
    }
  }

  @Test
  void aClassThatWritesItselfMayReuseItsBuffer() {
    assertThat(copyOf(new Reuser()).read)
        .containsExactly(new int[] {1}, new int[] {2}, new int[] {3});
  }

  private static Link chainOf(int length) {
    Link first = new Link();
    for (int i = 1; i < length; i++) {
      Link earlier = new Link();
      earlier.next = first;
      first = earlier;
    }
    return first;
  }

  @Test
  void aChainIsRefusedByItsDepth() {
    assertThat(copyOf(chainOf(490)).next).isNotNull();
    assertThatThrownBy(() -> copyOf(chainOf(510)))
        .hasMessageContainingAll("Link", "RANKWIRE_OBJECT_MAX_DEPTH");
    assertThatThrownBy(() -> serializer.write(chainOf(200_000)))
        .isInstanceOf(MpiFailure.class)
        .hasMessageContainingAll("Link", "-Xss");
  }

  @Test
  void aClassThatIsMissingIsNamed() {
    String bytes = new String(serializer.toBytes(List.of(new Link())), StandardCharsets.ISO_8859_1);
    byte[] renamed = bytes.replace("$Link", "$Lost").getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> serializer.read(renamed))
        .hasMessageContainingAll("SerializerTest$Lost", "class path");
  }

  @Test
  void damagedBytesGiveAValueOrAnError() {
    byte[] sound = serializer.toBytes(new Pair(everyKindOfArray(), "text"));
    Serializer strict =
        new Serializer(new Registry(Map.of("RANKWIRE_OBJECT_MAX_BYTES", "4KiB")), 0);
    int refused = 0;
    for (int at = 0; at < sound.length; at++) {
      byte[] damaged = sound.clone();
      damaged[at] ^= 0x55;
      try {
        strict.read(damaged);
      } catch (MpiFailure e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(sound.length / 2);
  }

  @Test
  void theJvmsFilterIsShownArraysThatTravelInBulk() {
    PackedObject packed = serializer.write(new double[2][300]);
    for (String pattern : List.of("maxarray=299", "maxbytes=4000")) {
      ObjectInputFilter jvms = ObjectInputFilter.Config.createFilter(pattern);
      ReadFilter filter = new ReadFilter(jvms, packed, 1 << 20, 10);
      assertThatThrownBy(() -> filter.checkArrays(packed.arrays()))
          .hasMessageContaining("rejects double[]");
    }
  }
}

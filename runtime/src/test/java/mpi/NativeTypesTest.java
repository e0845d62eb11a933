package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The datatypes of C and Fortran, and constructors with large counts. */
class NativeTypesTest {
  private static final long LARGE = 3L << 31;
  private static final long BIAS = 16383;

  /** Whatever the machine's long double is. */
  private static final Datatype X87 =
      new Datatype("x87", BasicType.FLOAT80, BasicType.FLOAT80.element());

  @Test
  void unsignedValuesCompareWithoutASignInCollectivesAndWindows() {
    ApiJob.run(
        2,
        world -> {
          boolean first = world.getRank() == 0;
          int[] ints = {first ? -1 : 1};
          world.allReduce(ints, 1, NativeTypes.UNSIGNED, MPI.MAX);
          assertThat(ints).containsExactly(-1);
          long[] target = {-5};
          Win window = new Win(target, 1, 1, MPI.INFO_NULL, world);
          Datatype type = NativeTypes.UINT64_T;
          window.fence(0);
          window.accumulate(new long[] {7 + world.getRank()}, 1, type, 0, 0, 1, type, MPI.MIN);
          window.fence(0);
          window.free();
          assertThat(target).containsExactly(first ? 7 : -5);
        });
  }

  @Test
  void pairsLieAsStructsOfC() {
    assertThat(NativeTypes.LONG_DOUBLE_INT.getSizeBytes()).isEqualTo(20);
    assertThat(NativeTypes.LONG_DOUBLE_INT.getExtentBytes()).isEqualTo(32);
    assertThat(NativeTypes.LONG_INT.getExtentBytes()).isEqualTo(16);
    assertThat(Datatype.getValueIndex(NativeTypes.REAL, NativeTypes.REAL).getName())
        .isEqualTo("MPI_2REAL");
    assertThat(Datatype.getValueIndex(MPI.FLOAT, MPI.FLOAT).isNull()).isTrue();
  }

  /** Rounding to binary128 first would get the sums with a far smaller operand wrong. */
  @Test
  void x87SumsAndProductsAreRoundedOnce() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      long a = random.nextLong() | Long.MIN_VALUE;
      long b = (i % 2 == 0 ? random.nextLong() : random.nextInt(2)) | Long.MIN_VALUE;
      int below = i % 2 == 0 ? random.nextInt(70) : 64;
      long[] sum = {b, BIAS - below};
      long[] product = sum.clone();
      Comm.reduceLocal(new long[] {a, BIAS}, sum, 1, X87, MPI.SUM);
      Comm.reduceLocal(new long[] {a, BIAS}, product, 1, X87, MPI.PROD);
      assertThat(sum)
          .isEqualTo(rounded(unsigned(a).shiftLeft(below).add(unsigned(b)), -63 - below));
      assertThat(product).isEqualTo(rounded(unsigned(a).multiply(unsigned(b)), -126 - below));
    }
  }

  @Test
  void integersOf16BytesCarry() {
    long[] values = {-1, 0};
    Comm.reduceLocal(new long[] {1, 0}, values, 1, NativeTypes.INTEGER16, MPI.SUM);
    assertThat(values).containsExactly(0, 1);
  }

  @Test
  void external32HasTheStandardsSizes(@TempDir Path folder) {
    Datatype record =
        Datatype.createStruct(
            new int[] {1, 1, 1, 1},
            new int[] {0, 16, 24, 32},
            new Datatype[] {X87, NativeTypes.LONG, NativeTypes.UNSIGNED_LONG, NativeTypes.WCHAR});
    record.commit();
    long[] item = {3L << 62, BIAS, -2, 0xffffffffL, 0x20ac, 0};
    String expected = "3fff8000000000000000000000000000" + "fffffffe" + "ffffffff" + "20ac";
    byte[] packed = new byte[(int) record.packExternalSize("external32", 1)];
    record.packExternal("external32", MemorySegment.ofArray(item), 1, packed, 0);
    assertThat(HexFormat.of().formatHex(packed)).isEqualTo(expected);
    long[] back = new long[item.length];
    assertThat(record.unpackExternal("external32", packed, 0, MemorySegment.ofArray(back), 1))
        .isEqualTo(26);
    assertThat(back).isEqualTo(item);
    ApiJob.run(
        1,
        world -> {
          Path path = folder.resolve("records");
          File file = new File(world, path.toString(), MPI.MODE_CREATE | MPI.MODE_WRONLY);
          file.setView(0, MPI.BYTE, MPI.BYTE, "external32");
          file.write(MemorySegment.ofArray(item), 1, record);
          file.close();
          assertThat(Files.readAllBytes(path)).isEqualTo(packed);
          assertFails(
              MPI.ERR_CONVERSION,
              () -> NativeTypes.LONG.packExternal("external32", new long[] {LARGE}, 1, packed, 0));
        });
  }

  @Test
  void fortranKindsArePredefinedAndKeepTheirArguments() {
    Datatype real = Datatype.createF90Real(7, MPI.UNDEFINED);
    assertThat(real.getSizeBytes()).isEqualTo(8);
    assertThat(real).isSameAs(Datatype.createF90Real(7, MPI.UNDEFINED));
    assertThat(real.getCombiner()).isEqualTo(Datatype.Combiner.F90_REAL);
    assertThat(real.getContents().integers()).containsExactly(7L, (long) MPI.UNDEFINED);
    assertThat(Datatype.createF90Complex(6, 37).getSizeBytes()).isEqualTo(8);
    assertThat(Datatype.createF90Integer(10).getSizeBytes()).isEqualTo(8);
    assertThat(Datatype.matchSize(MPI.TYPECLASS_COMPLEX, 32)).isSameAs(NativeTypes.COMPLEX32);
    ApiJob.run(
        1,
        _ -> {
          assertFails(MPI.ERR_TYPE, real::free);
          assertFails(MPI.ERR_ARG, () -> Datatype.createF90Real(34, 1));
        });
  }

  @Test
  void markersSetTheBoundsOfAStruct() {
    Datatype[] fields = {named("MPI_LB"), MPI.INT, named("MPI_UB")};
    Datatype marked = Datatype.createStruct(new int[] {1, 1, 1}, new int[] {-3, 0, 6}, fields);
    Datatype three = Datatype.createContiguous(3, marked);
    assertThat(new long[] {three.getLbBytes(), three.getExtentBytes(), three.getSizeBytes()})
        .containsExactly(-3, 27, 12);
  }

  @Test
  void constructorsTakeLargeCounts() {
    long[] large = {LARGE};
    for (Datatype type :
        new Datatype[] {
          Datatype.createIndexed(large, large, MPI.BYTE),
          Datatype.createHIndexed(large, large, MPI.BYTE),
          Datatype.createIndexedBlock(LARGE, large, MPI.BYTE),
          Datatype.createHIndexedBlock(LARGE, large, MPI.BYTE),
          Datatype.createStruct(large, large, new Datatype[] {MPI.BYTE}),
          Datatype.createSubarray(new long[] {2 * LARGE}, large, large, MPI.ORDER_C, MPI.BYTE),
          Datatype.createDarray(
              2,
              1,
              new long[] {2 * LARGE},
              new int[] {MPI.DISTRIBUTE_BLOCK},
              new int[] {MPI.DISTRIBUTE_DFLT_DARG},
              new int[] {2},
              MPI.ORDER_C,
              MPI.BYTE)
        }) {
      assertThat(new long[] {type.getSizeBytes(), type.getTrueLbBytes()})
          .as(type.getCombiner().name())
          .containsExactly(LARGE, LARGE);
    }
  }

  @Test
  void aFunctionOnAddressesFindsItemsWhereTheirDatatypeSays() {
    ApiJob.run(
        3,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            int digit = world.getRank() + 1;
            MemorySegment values = arena.allocateFrom(JAVA_INT, digit, 0, digit);
            long[] places = {values.address(), values.address() + 8};
            Datatype spread = Datatype.createHIndexedBlock(1, places, MPI.INT);
            spread.commit();
            Op sum =
                Op.ofAddresses(
                    (in, inOut, count, type) -> {
                      for (long at : type == spread ? places : new long[] {0}) {
                        int both = NativeMemory.getInt(in + at) + NativeMemory.getInt(inOut + at);
                        NativeMemory.putInt(inOut + at, both);
                      }
                    },
                    false);
            world.allReduce(MPI.BOTTOM, 1, spread, sum);
            world.allReduce(values, 1, MPI.INT, sum);
            assertThat(values.toArray(JAVA_INT)).containsExactly(18, 0, 6);
          }
        });
  }

  private static Datatype named(String name) {
    return Objects.requireNonNull(NativeTypes.named(name));
  }

  private static BigInteger unsigned(long value) {
    return new BigInteger(Long.toUnsignedString(value));
  }

  /** The x87 number nearest to {@code exact} times two to the {@code power}. */
  private static long[] rounded(BigInteger exact, int power) {
    int extra = exact.bitLength() - 64;
    BigInteger kept = exact.shiftRight(extra);
    boolean half = extra > 0 && exact.testBit(extra - 1);
    if (half && (exact.getLowestSetBit() < extra - 1 || kept.testBit(0))) {
      kept = kept.add(BigInteger.ONE);
    }
    return kept.bitLength() > 64
        ? rounded(kept, power + extra)
        : new long[] {kept.longValue(), BIAS + 63 + power + extra};
  }
}

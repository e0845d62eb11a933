package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What external32 and a program's own representation put in a file. */
class FileRepresentationTest {
  @TempDir Path folder;

  /** Stores a double as a float, and refuses a negative one. */
  private static final class Narrow implements DataRepresentation {
    @Override
    public int extent(Datatype type) {
      return type == MPI.DOUBLE ? Float.BYTES : 0;
    }

    @Override
    public void read(Datatype type, int count, ByteBuffer file, ByteBuffer memory) {
      for (int i = 0; i < count; i++) {
        memory.putDouble(file.getFloat());
      }
    }

    @Override
    public void write(Datatype type, int count, ByteBuffer memory, ByteBuffer file) {
      for (int i = 0; i < count; i++) {
        double value = memory.getDouble();
        if (value < 0) {
          throw new IllegalArgumentException("negative");
        }
        file.putFloat((float) value);
      }
    }
  }

  @Test
  void aDatatypeDoesNotDependOnTheArraysThatItWasMadeFrom() {
    ApiJob.run(
        1,
        world -> {
          int[] lengths = {1, 2};
          int[] items = {0, 3};
          long[] bytes = {0, 12};
          int[] sizes = {5};
          List<Datatype> types =
              List.of(
                  Datatype.createIndexed(lengths, items, MPI.INT),
                  Datatype.createHIndexed(lengths, bytes, MPI.INT),
                  Datatype.createIndexedBlock(2, items, MPI.INT),
                  Datatype.createHIndexedBlock(2, bytes, MPI.INT),
                  Datatype.createStruct(lengths, bytes, new Datatype[] {MPI.INT, MPI.FLOAT}),
                  Datatype.createSubarray(sizes, lengths, items, MPI.ORDER_C, MPI.INT));
          lengths[1] = 7;
          items[1] = 9;
          bytes[1] = 100;
          sizes[0] = 8;
          File file = new File(world, folder + "/data", MPI.MODE_CREATE | MPI.MODE_RDWR);
          file.setView(0, MPI.BYTE, MPI.BYTE, "external32");
          assertThat(types).map(file::getTypeExtentBytes).containsOnly(20L);
          file.close();
        });
  }

  @Test
  void external32HoldsWhatPackExternalMakes() {
    Path path = folder.resolve("portable");
    ApiJob.run(
        1,
        world -> {
          File file = new File(world, path.toString(), FileTest.CREATE);
          file.setView(0, MPI.BYTE, MPI.BYTE, "external32");
          assertThat(file.getTypeExtentBytes(MPI.SHORT_INT)).isEqualTo(6);
          Random random = new Random(3);
          for (int trial = 0; trial < 200; trial++) {
            NaiveType naive = NaiveType.random(random, 1 + random.nextInt(3));
            Datatype type = naive.type();
            type.commit();
            if (naive.trueLb() < 0) {
              continue;
            }
            byte[] memory = new byte[(int) naive.trueUb()];
            random.nextBytes(memory);
            byte[] packed = new byte[(int) naive.size()];
            type.packExternal("external32", memory, 1, packed, 0);
            file.setSize(0);
            file.writeAt(0, memory, 1, type);
            assertThat(Files.readAllBytes(path)).as("trial %d", trial).isEqualTo(packed);

            byte[] expected = new byte[memory.length];
            type.unpackExternal("external32", packed, 0, expected, 1);
            byte[] back = new byte[memory.length];
            file.readAtAll(0, back, 1, type);
            assertThat(back).as("trial %d", trial).isEqualTo(expected);
          }
          file.close();
        });
  }

  @Test
  void aProgramsRepresentationScalesTheView() throws IOException {
    File.registerDatarep("narrow", new Narrow());
    assertFails(MPI.ERR_DUP_DATAREP, () -> File.registerDatarep("narrow", new Narrow()));
    assertFails(MPI.ERR_DUP_DATAREP, () -> File.registerDatarep("native", new Narrow()));
    Path path = folder.resolve("narrow");
    ApiJob.run(
        2,
        world -> {
          int rank = world.getRank();
          File file = new File(world, path.toString(), FileTest.CREATE);
          Datatype column =
              Datatype.createSubarray(
                  new int[] {3, 2}, new int[] {3, 1}, new int[] {0, rank}, MPI.ORDER_C, MPI.DOUBLE);
          column.commit();
          file.setView(0, MPI.DOUBLE, column, "narrow");
          double[] mine = {rank, 2 + rank, 4 + rank};
          assertThat(file.writeAll(mine, 3, MPI.DOUBLE).getCount(MPI.DOUBLE)).isEqualTo(3);
          double[] back = {9, 9, 9, 9};
          assertThat(file.readAtAll(0, back, 4, MPI.DOUBLE).getCount(MPI.DOUBLE)).isEqualTo(3);
          assertThat(back).startsWith(mine).endsWith(9);

          int[] two = {1, 2};
          int[] places = {0, 5};
          assertThat(
                  Stream.of(
                          Datatype.createVector(2, 1, 3, MPI.DOUBLE),
                          Datatype.createHVector(2, 1, 24, MPI.DOUBLE),
                          Datatype.createIndexed(two, places, MPI.DOUBLE),
                          Datatype.createHIndexed(two, places, MPI.DOUBLE),
                          Datatype.createIndexedBlock(3, places, MPI.DOUBLE),
                          Datatype.createHIndexedBlock(1, places, MPI.DOUBLE),
                          Datatype.createStruct(
                              two, places, new Datatype[] {MPI.DOUBLE, MPI.DOUBLE}),
                          Datatype.createResized(MPI.DOUBLE, 0, 40),
                          Datatype.createDarray(
                              2,
                              1,
                              new int[] {6},
                              new int[] {MPI.DISTRIBUTE_CYCLIC},
                              new int[] {1},
                              new int[] {2},
                              MPI.ORDER_C,
                              MPI.DOUBLE))
                      .map(file::getTypeExtentBytes))
              .containsExactly(16L, 28L, 28L, 13L, 32L, 9L, 13L, 40L, 24L);
          assertThat(file.getTypeExtent(column)).isEqualTo(3);

          assertThat(
                  assertFails(
                      MPI.ERR_CONVERSION, () -> file.writeAll(new double[] {-rank}, 1, MPI.DOUBLE)))
              .hasMessageContaining("negative");
          assertFails(MPI.ERR_CONVERSION, () -> file.write(two, 2, MPI.INT));
          file.close();
        });
    ByteBuffer expected = ByteBuffer.allocate(24);
    IntStream.range(0, 6).forEach(expected::putFloat);
    assertThat(Files.readAllBytes(path)).isEqualTo(expected.array());
  }
}

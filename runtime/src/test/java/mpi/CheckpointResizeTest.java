package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checkpoints of blocks and shared values, which any number of ranks restores. */
class CheckpointResizeTest {
  private static final long GHOST = -7;

  @TempDir Path folder;

  /** A rank's block of an array in which each element is its own row-major index. */
  private static final class Part {
    final long[] sizes;
    final long[] subsizes;
    final long[] starts;
    final long[] halo;

    /** Cuts the array at random places, which all ranks draw alike. Some blocks are empty. */
    Part(long[] sizes, Comm comm, long seed) {
      Random random = new Random(seed);
      this.sizes = sizes;
      subsizes = sizes.clone();
      starts = new long[sizes.length];
      halo = random.longs(sizes.length, 0, 2).toArray();
      int rank = comm.getRank();
      for (int ranks = comm.getSize(); ranks > 1; ) {
        int d = random.nextInt(sizes.length);
        long cut = random.nextLong(subsizes[d] + 1);
        int lower = ranks / 2;
        if (rank < lower) {
          subsizes[d] = cut;
          ranks = lower;
        } else {
          starts[d] += cut;
          subsizes[d] -= cut;
          rank -= lower;
          ranks -= lower;
        }
      }
    }

    long[] expected(long ghost) {
      int length = 1;
      for (int d = 0; d < sizes.length; d++) {
        length *= (int) (subsizes[d] + 2 * halo[d]);
      }
      long[] values = new long[length];
      Arrays.setAll(values, index -> valueAt(index, ghost));
      return values;
    }

    private long valueAt(long index, long ghost) {
      long value = 0;
      long stride = 1;
      long rest = index;
      for (int d = sizes.length - 1; d >= 0; d--) {
        long inBlock = rest % (subsizes[d] + 2 * halo[d]) - halo[d];
        if (inBlock < 0 || inBlock >= subsizes[d]) {
          return ghost;
        }
        value += (starts[d] + inBlock) * stride;
        stride *= sizes[d];
        rest /= subsizes[d] + 2 * halo[d];
      }
      return value;
    }
  }

  private static long[] of(long... numbers) {
    return numbers;
  }

  /** One attempt: restores {@code run} and the arrays unless it is the first, and saves. */
  private void attempt(int ranks, int run, long[]... arrays) {
    ApiJob.run(
        ranks,
        world -> {
          int[] runs = {0};
          Checkpoint checkpoint = Checkpoint.open(world, folder).registerShared("runs", runs);
          Part[] parts = new Part[arrays.length];
          long[][] buffers = new long[arrays.length][];
          for (int i = 0; i < arrays.length; i++) {
            Part part = new Part(arrays[i], world, 7919L * (100 * run + i));
            parts[i] = part;
            buffers[i] = part.expected(GHOST - run);
            if (run > 0) {
              Arrays.fill(buffers[i], GHOST - run);
            }
            checkpoint.registerBlock(
                "array " + i, buffers[i], part.sizes, part.subsizes, part.starts, part.halo);
          }
          assertThat(checkpoint.restore()).isEqualTo(run > 0);
          assertThat(runs).containsExactly(run);
          for (int i = 0; i < arrays.length; i++) {
            assertThat(Arrays.mismatch(buffers[i], parts[i].expected(GHOST - run)))
                .as("array %d in run %d", i, run)
                .isEqualTo(-1);
          }
          runs[0]++;
          checkpoint.save();
        });
  }

  private Stream<String> names() {
    return Stream.of(folder.toFile().list());
  }

  @Test
  void blocksOfAnyShapeComeBackOnAnyNumberOfRanksAndGhostCellsAreLeftAlone() {
    Random random = new Random(17);
    long[][] arrays = new long[24][];
    Arrays.setAll(arrays, i -> random.longs(1 + i % 4, 1, 9).toArray());
    // Longer than what is copied at once: in one run, and in many.
    arrays[0] = of(300_001);
    arrays[1] = of(701, 503);
    arrays[2] = of(3, 0, 2);
    int run = 0;
    for (int ranks : new int[] {4, 3, 6, 1, 5, 5, 2}) {
      attempt(ranks, run++, arrays);
    }
    assertThat(names().filter(name -> name.contains("checkpoint-")))
        .containsExactlyInAnyOrder("checkpoint-0000000006", "checkpoint-0000000007");
  }

  @Test
  void damageToTheFileOfARankThatIsGoneMakesAllUseTheOneBefore() throws IOException {
    attempt(3, 0, of(9, 9));
    attempt(5, 1, of(9, 9));
    Path file = folder.resolve("checkpoint-0000000002/rank-4");
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 1] ^= 1;
    Files.write(file, bytes);
    attempt(2, 1, of(9, 9));
    assertThat(names().filter(name -> name.startsWith("set-aside-")))
        .singleElement()
        .asString()
        .contains("checkpoint-0000000002");
  }

  @Test
  void blocksThatOverlapAndUntypedMemoryCanBeRestored() {
    attempt(3, 0, of(4, 3));
    ApiJob.run(
        2,
        world -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment middle = arena.allocate(4 * Long.BYTES);
            Checkpoint.open(world, folder)
                .registerBlock("array 0", middle, of(4, 24), of(2, 16), of(1, 8))
                .restore();
            assertThat(middle.toArray(ValueLayout.JAVA_LONG_UNALIGNED)).containsExactly(4, 5, 7, 8);
          }
        });
  }

  @Test
  void whatDoesNotFitIsRefusedOnEveryRankBeforeAnyBufferIsWritten() {
    ApiJob.run(
        2,
        world ->
            Checkpoint.open(world, folder)
                .registerShared("step", new int[] {5})
                .register("own", new int[1])
                .registerBlock("x", new int[3], of(2, 3), of(1, 3), of(world.getRank(), 0))
                .save());
    ApiJob.run(
        3,
        world -> {
          int[] step = {-1};
          Checkpoint checkpoint = Checkpoint.open(world, folder).registerShared("step", step);
          checkpoint.registerBlock("x", new int[2], of(3, 2), of(1, 2), of(0, 0));
          assertThat(assertFails(MPI.ERR_COUNT, checkpoint::restore))
              .hasMessageContaining("\"x\" with a size of 2 x 3, but it is registered with 3 x 2");
          checkpoint.registerBlock("x", new float[3], of(2, 3), of(1, 3), of(0, 0));
          assertFails(MPI.ERR_TYPE, checkpoint::restore);
          checkpoint.unregister("x");
          assertThat(assertFails(MPI.ERR_NOT_SAME, checkpoint.register("own", new int[1])::restore))
              .hasMessageContaining("saved by 2 ranks, and cannot be restored by 3, since \"own\"");
          assertFails(MPI.ERR_NOT_SAME, checkpoint.registerShared("own", new int[1])::restore);
          checkpoint.unregister("own");
          assertFails(MPI.ERR_ARG, checkpoint.registerShared("other", new int[1])::restore);
          assertThat(step).containsExactly(-1);
          checkpoint.unregister("other");
          assertThat(checkpoint.restore()).isTrue();
          assertThat(step).containsExactly(5);
        });
  }

  @Test
  void aStateThatNoOtherNumberOfRanksCouldRestoreIsNotSaved() {
    ApiJob.run(
        3,
        world -> {
          int rank = world.getRank();
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          checkpoint.registerShared("x", new int[] {rank / 2});
          assertThat(assertFails(MPI.ERR_NOT_SAME, checkpoint::save))
              .hasMessageContaining("\"x\" differs between ranks 0 and 2");
          checkpoint.registerBlock("x", new int[2], of(6), of(2), of(Math.min(2 * rank, 3)));
          assertThat(assertFails(MPI.ERR_ARG, checkpoint::save))
              .hasMessageContaining("\"x\" on ranks 1 and 2 overlap");
          checkpoint.registerBlock("x", new int[2], of(8), of(2), of(2L * rank));
          assertThat(assertFails(MPI.ERR_ARG, checkpoint::save))
              .hasMessageContaining("2 elements of \"x\" are in no rank's block");
          checkpoint.registerBlock("x", new int[2], of(6 + rank / 2), of(2), of(2L * rank));
          assertThat(assertFails(MPI.ERR_NOT_SAME, checkpoint::save))
              .hasMessageContaining("\"x\" (array of 7");
          if (rank > 0) {
            checkpoint.unregister("x");
          }
          assertFails(MPI.ERR_NOT_SAME, checkpoint::save);
        });
    assertThat(names()).noneMatch(name -> name.startsWith("checkpoint-"));
  }

  @Test
  void aBlockThatIsNoneIsNotRegistered() {
    ApiJob.run(
        1,
        world -> {
          Checkpoint to = Checkpoint.open(world, folder);
          int[] two = new int[2];
          long[] nine = new long[9];
          long max = Long.MAX_VALUE;
          assertFails(MPI.ERR_DIMS, () -> to.registerBlock("x", two, null, of(2), of(0)));
          assertFails(MPI.ERR_DIMS, () -> to.registerBlock("x", two, of(), of(), of()));
          assertFails(MPI.ERR_DIMS, () -> to.registerBlock("x", two, nine, nine, nine));
          assertFails(MPI.ERR_DIMS, () -> to.registerBlock("x", two, of(2, 1), of(2), of(0)));
          assertFails(MPI.ERR_ARG, () -> to.registerBlock("x", two, of(2), of(2), of(1)));
          assertFails(MPI.ERR_ARG, () -> to.registerBlock("x", two, of(2), of(2), of(-1)));
          assertFails(MPI.ERR_ARG, () -> to.registerBlock("x", two, of(2), of(2), of(max)));
          assertFails(MPI.ERR_ARG, () -> to.registerBlock("x", two, of(max), of(2), of(0)));
          assertFails(MPI.ERR_ARG, () -> to.registerBlock("x", two, of(4), of(4), of(0), of(-1)));
          assertFails(MPI.ERR_COUNT, () -> to.registerBlock("x", two, of(3), of(3), of(0)));
          assertFails(MPI.ERR_COUNT, () -> to.registerBlock("x", two, of(2), of(2), of(0), of(1)));
          assertFails(MPI.ERR_BUFFER, () -> to.registerBlock("x", null, of(2), of(2), of(0)));
        });
  }

  /** The first release wrote these files, in {@code Heat 4 2 FOLDER 2} on 2 ranks. */
  @Test
  void theFirstReleasesCheckpointOpensAndCanThenBeSavedForAnyNumberOfRanks() throws IOException {
    Path saved = Files.createDirectory(folder.resolve("checkpoint-0000000001"));
    for (String name : new String[] {"rank-0", "rank-1"}) {
      try (InputStream in = getClass().getResourceAsStream("checkpoint-first-release/" + name)) {
        Files.copy(in, saved.resolve(name));
      }
    }
    double[] plate = {31.25, 37.5, 37.5, 31.25, 6.25, 6.25, 6.25, 6.25, 0, 0, 0, 0, 0, 0, 0, 0};
    ApiJob.run(
        2,
        world -> {
          int first = 8 * world.getRank();
          double[] cells = new double[8];
          assertThat(Checkpoint.open(world, folder).register("cells", cells).restore()).isTrue();
          assertThat(cells).containsExactly(Arrays.copyOfRange(plate, first, first + 8));
        });
    for (int ranks : new int[] {2, 4}) {
      ApiJob.run(
          ranks,
          world -> {
            int rows = 4 / ranks;
            int first = rows * world.getRank();
            int[] steps = {0};
            double[] cells = new double[rows * 4];
            Checkpoint checkpoint = Checkpoint.open(world, folder).registerShared("steps", steps);
            checkpoint.registerBlock("cells", cells, of(4, 4), of(rows, 4), of(first, 0)).restore();
            assertThat(steps).containsExactly(2);
            assertThat(cells)
                .containsExactly(Arrays.copyOfRange(plate, 4 * first, 4 * (first + rows)));
            checkpoint.save();
          });
    }
  }
}

package mpi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
  @TempDir Path folder;

  private Path part(int number, int rank) {
    return folder.resolve("checkpoint-%010d/rank-%d".formatted(number, rank));
  }

  private List<String> names(String prefix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.startsWith(prefix))
          .sorted()
          .toList();
    }
  }

  private List<Integer> numbers() throws IOException {
    return names("checkpoint-").stream().map(name -> Integer.valueOf(name.substring(11))).toList();
  }

  private static List<String> warnings(Comm comm) {
    return ((ThreadBootstrap) comm.state().rank().bootstrap()).warnings;
  }

  /** Checkpoint N holds N. */
  private void saveUpTo(int ranks, int last) {
    ApiJob.run(
        ranks,
        world -> {
          int[] step = {0};
          Checkpoint checkpoint = Checkpoint.open(world, folder).register("step", step);
          checkpoint.restore();
          while (step[0] < last) {
            step[0]++;
            assertThat(checkpoint.save()).isEqualTo(step[0]);
          }
        });
  }

  /** Returns the warnings of all ranks. A step of -1 stands for nothing restored. */
  private List<String> assertRestores(int ranks, int expected) {
    List<String> warnings = new CopyOnWriteArrayList<>();
    ApiJob.run(
        ranks,
        world -> {
          int[] step = {-1};
          assertThat(Checkpoint.open(world, folder).register("step", step).restore())
              .isEqualTo(expected != -1);
          assertThat(step).containsExactly(expected);
          warnings.addAll(warnings(world));
        });
    return warnings;
  }

  @Test
  void everyKindOfBufferComesBack() {
    for (boolean saving : new boolean[] {true, false}) {
      ApiJob.run(
          ThreadJob.inPods(0, 0, 1),
          MPI.THREAD_SINGLE,
          world -> {
            int rank = world.getRank();
            // Rank 0's is empty, and rank 2's longer than what is copied at once.
            long[] expected = new Random(rank).longs(rank * 70_001L).toArray();
            long[] array = saving ? expected : new long[expected.length];
            DoubleBuffer direct = MPI.newDoubleBuffer(2).put(saving ? rank + 0.5 : 0);
            ByteBuffer heap = ByteBuffer.allocate(3).put(2, (byte) (saving ? 9 : 0));
            try (Arena arena = Arena.ofConfined()) {
              MemorySegment segment =
                  arena.allocateFrom(ValueLayout.JAVA_INT, saving ? rank + 1 : 0);
              Checkpoint checkpoint = Checkpoint.open(world, folder.resolve("new/folder"));
              checkpoint.register("array", new long[1]).register("direct", direct);
              checkpoint.register("heap " + rank, heap).register("segment", segment);
              assertThat(checkpoint.register("array", array).restore()).isEqualTo(!saving);
              checkpoint.save();
              assertThat(Arrays.equals(array, expected)).isTrue();
              assertThat(direct.get(0)).isEqualTo(rank + 0.5);
              assertThat(heap.get(2)).isEqualTo((byte) 9);
              assertThat(segment.get(ValueLayout.JAVA_INT, 0)).isEqualTo(rank + 1);
            }
          });
    }
  }

  @Test
  void aLengthCanBeRestoredBeforeItsBuffer() {
    ApiJob.run(
        1,
        world -> {
          Checkpoint first = Checkpoint.open(world, folder);
          first.register("count", new int[] {2}).register("items", new float[] {3, 4}).save();
          int[] count = {0};
          Checkpoint second = Checkpoint.open(world, folder).register("count", count);
          second.restore();
          float[] items = new float[count[0]];
          second.register("items", items).restore();
          assertThat(items).containsExactly(3, 4);
        });
  }

  @Test
  void theLastTwoAreKeptAndNothingElseIsTouched() throws IOException {
    Files.writeString(folder.resolve("checkpoint-notes"), "mine");
    Files.createDirectory(folder.resolve("owner-of-this"));
    saveUpTo(2, 3);
    saveUpTo(2, 5);
    assertThat(names("checkpoint-"))
        .containsExactly("checkpoint-0000000004", "checkpoint-0000000005", "checkpoint-notes");
    assertThat(names("owner-"))
        .hasSize(2)
        .allSatisfy(name -> assertThat(folder.resolve(name)).isEmptyDirectory());
    assertThat(assertRestores(2, 5)).isEmpty();
  }

  @Test
  void everyFlippedByteAndEveryCutIsNoticed() throws IOException {
    saveUpTo(1, 2);
    byte[] sound = Files.readAllBytes(part(2, 0));
    ApiJob.run(
        1,
        world -> {
          int[] step = {0};
          Checkpoint checkpoint = Checkpoint.open(world, folder).register("step", step);
          for (int at = 0; at < sound.length; at++) {
            byte[] flipped = sound.clone();
            flipped[at] ^= (byte) (1 << at % 8);
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(sound, at))) {
              Files.write(part(2, 0), damaged);
              step[0] = 0;
              assertThat(checkpoint.restore()).isTrue();
              assertThat(step).as("damage at byte %d", at).containsExactly(1);
            }
          }
          assertThat(warnings(world)).hasSize(2 * sound.length);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"is missing", "is longer", "another checkpoint", "is that of rank 1"})
  void oneRanksDamageMakesAllUseTheOneBefore(String damage) throws IOException {
    saveUpTo(3, 2);
    switch (damage) {
      case "is missing" -> Files.delete(part(2, 2));
      case "is longer" ->
          Files.write(part(2, 2), Arrays.copyOf(Files.readAllBytes(part(2, 2)), 999));
      case "another checkpoint" ->
          Files.copy(part(1, 2), part(2, 2), StandardCopyOption.REPLACE_EXISTING);
      default -> Files.copy(part(2, 1), part(2, 2), StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(assertRestores(3, 1))
        .singleElement()
        .asString()
        .contains(part(2, 2).toString(), damage);
  }

  @Test
  void withNoValidCheckpointEveryAttemptFailsUntilTheFilesAreBack() throws IOException {
    saveUpTo(2, 2);
    Files.delete(part(1, 1));
    Path away = Files.move(part(2, 1), folder.resolve("away"));
    for (int attempt = 1; attempt <= 2; attempt++) {
      ApiJob.run(
          2,
          world -> {
            int[] step = {-1};
            Checkpoint checkpoint = Checkpoint.open(world, folder).register("step", step);
            assertThat(assertFails(MPI.ERR_IO, checkpoint::restore))
                .hasMessageContaining("every checkpoint in '" + folder + "' is damaged");
            assertThat(step).containsExactly(-1);
          });
    }
    Files.move(away, part(2, 1));
    assertRestores(2, 2);
  }

  private void save(int ranks, boolean restoring, int times) {
    ApiJob.run(
        ranks,
        world -> {
          Checkpoint checkpoint = Checkpoint.open(world, folder).register("step", new int[1]);
          if (restoring) {
            checkpoint.restore();
          }
          for (int i = 0; i < times; i++) {
            checkpoint.save();
          }
        });
  }

  private void assertSetAside(int number, byte[] firstPart) throws IOException {
    assertThat(names("set-aside-checkpoint-%010d-".formatted(number)))
        .singleElement()
        .satisfies(
            name -> assertThat(folder.resolve(name + "/rank-0")).hasBinaryContent(firstPart));
  }

  @ParameterizedTest
  @CsvSource({"1, true", "2, true", "1, false", "2, false"})
  void aDamagedCheckpointIsSetAsideAndIsNotOneOfTheLastTwo(int damaged, boolean restoring)
      throws IOException {
    saveUpTo(2, 2);
    byte[] firstPart = Files.readAllBytes(part(damaged, 0));
    byte[] flipped = Files.readAllBytes(part(damaged, 1));
    flipped[flipped.length - 1] ^= 1;
    Files.write(part(damaged, 1), flipped);
    save(2, restoring, 1);
    assertThat(numbers()).containsExactly(3 - damaged, 3);
    save(2, restoring, 3);
    assertThat(numbers()).containsExactly(5, 6);
    assertThat(names("set-aside-")).hasSize(1);
    assertSetAside(damaged, firstPart);
  }

  @Test
  void aSaveDeletesNoCheckpointOfAnotherNumberOfRanks() throws IOException {
    saveUpTo(3, 1);
    byte[] firstPart = Files.readAllBytes(part(1, 0));
    save(2, false, 3);
    assertThat(numbers()).containsExactly(3, 4);
    assertSetAside(1, firstPart);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void anotherNumberOfRanksIsRefused(int ranks) throws IOException {
    saveUpTo(2, 2);
    ApiJob.run(
        ranks,
        world ->
            assertThat(assertFails(MPI.ERR_NOT_SAME, Checkpoint.open(world, folder)::restore))
                .hasMessageContaining("saved by 2 ranks, and cannot be restored by " + ranks));
    assertRestores(2, 2);
  }

  @Test
  void otherBuffersAreRefusedOnEveryRankBeforeAnyIsWritten() {
    saveUpTo(2, 1);
    ApiJob.run(
        2,
        world -> {
          int[] step = {-1};
          boolean odd = world.getRank() == 1;
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          assertFails(MPI.ERR_COUNT, checkpoint.register("step", odd ? new int[2] : step)::restore);
          assertFails(
              MPI.ERR_TYPE, checkpoint.register("step", odd ? new float[1] : step)::restore);
          checkpoint.register("step", step).register("more", new int[1]);
          assertThat(assertFails(MPI.ERR_ARG, checkpoint::restore))
              .hasMessageContaining("\"more\"");
          assertThat(step).containsExactly(-1);
          assertThat(checkpoint.unregister("more")).isTrue();
          assertThat(checkpoint.restore()).isTrue();
        });
  }

  @Test
  void aNewerFormatIsRefusedRatherThanSkipped() throws IOException {
    saveUpTo(1, 2);
    ByteBuffer file =
        ByteBuffer.wrap(Files.readAllBytes(part(2, 0))).order(ByteOrder.LITTLE_ENDIAN);
    CRC32C crc = new CRC32C();
    crc.update(file.putInt(8, 3).array(), 0, 16);
    Files.write(part(2, 0), file.putInt(16, (int) crc.getValue()).array());
    ApiJob.run(
        1,
        world ->
            assertThat(
                    assertFails(
                        MPI.ERR_UNSUPPORTED_DATAREP, Checkpoint.open(world, folder)::restore))
                .hasMessageContaining("version 3"));
  }

  /** These files follow the manual, not the runtime's code. Never change them: users have such. */
  @Test
  void versionOneIsReadAndWritten() {
    ApiJob.run(
        2,
        world -> {
          int rank = world.getRank();
          byte[] golden;
          try (InputStream in =
              getClass().getResourceAsStream("checkpoint-v1/rank-" + rank + ".hex")) {
            golden =
                HexFormat.of()
                    .parseHex(new String(in.readAllBytes(), US_ASCII).replaceAll("\\s", ""));
          }
          Files.createDirectories(part(7, rank).getParent());
          Files.write(part(7, rank), golden);
          Object[] buffers = {
            new int[1],
            new double[2 + rank],
            new byte[2],
            new long[0],
            new boolean[2],
            new char[2],
            new short[1],
            new float[1]
          };
          String[] names = {
            "step", "température", "raw", "none", "flags", "letters", "short", "float"
          };
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          for (int i = 0; i < names.length; i++) {
            checkpoint.register(names[i], buffers[i]);
          }
          assertThat(checkpoint.restore()).isTrue();
          assertThat(Arrays.deepToString(buffers))
              .isEqualTo(
                  "[[41], %s, [%d, -1], [], [true, false], [h, i], [-2], [1.5]]",
                  rank == 0 ? "[0.5, -1.0E300]" : "[1.5, -1.0E300, 3.25]", rank);

          assertThat(checkpoint.save()).isEqualTo(8);
          byte[] written = Files.readAllBytes(part(8, rank));
          // The id is random, and the table's check covers it.
          int tableEnd = 20 + Byte.toUnsignedInt(golden[12]);
          System.arraycopy(golden, 20, written, 20, 8);
          System.arraycopy(golden, tableEnd - 4, written, tableEnd - 4, 4);
          assertThat(written).isEqualTo(golden);
        });
  }

  @Test
  void aSupersededAttemptCanNeitherCommitNorPrune() throws IOException {
    ApiJob.run(
        2,
        world -> {
          Checkpoint old = Checkpoint.open(world, folder).register("step", new int[] {-5});
          old.save();
          Checkpoint next = Checkpoint.open(world, folder).register("step", new int[] {2});
          assertThat(assertFails(MPI.ERR_FILE_IN_USE, old::save))
              .hasMessageContaining("superseded");
          next.save();
          assertFails(MPI.ERR_FILE_IN_USE, old::save);
        });
    assertThat(numbers()).containsExactly(1, 2);
    assertThat(assertRestores(2, 2)).isEmpty();
  }

  @Test
  void anEarlierAttemptThatOpensLateIsRefused() {
    long anHourAgo = System.nanoTime() - Duration.ofHours(1).toNanos();
    ApiJob.run(
        2,
        world -> {
          Checkpoint current = Checkpoint.open(world, folder);
          assertFails(MPI.ERR_FILE_IN_USE, () -> Checkpoint.open(world, folder, anHourAgo));
          assertThat(current.save()).isEqualTo(1);
        });
  }

  @Test
  void anOwnerFolderFromTheFutureAndItsTornSaveAreCleared() throws IOException {
    Path torn = folder.resolve("owner-99999999999999-00000000000000ff/saving-1");
    Files.writeString(Files.createDirectories(torn).resolve("rank-0"), "half");
    assertThat(assertRestores(1, -1)).isEmpty();
    assertThat(names("owner-"))
        .hasSize(1)
        .allSatisfy(name -> assertThat(folder.resolve(name)).isEmptyDirectory());
  }

  @Test
  void oneRanksFailureReachesAllAndLosesNothing() throws IOException {
    saveUpTo(2, 2);
    ApiJob.run(
        2,
        world -> {
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          try (Arena arena = Arena.ofConfined()) {
            checkpoint.register("step", world.getRank() == 1 ? arena.allocate(4) : new int[1]);
          }
          assertThat(assertFails(MPI.ERR_BUFFER, checkpoint::save))
              .hasMessageContaining("\"step\"");
        });
    assertThat(numbers()).containsExactly(1, 2);
    assertThat(folder.resolve(names("owner-").getFirst())).isEmptyDirectory();
  }

  @Test
  void aBadFolderFailsOnEveryRank() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    Path full = Files.createDirectory(folder.resolve("full"));
    Files.createSymbolicLink(full.resolve(".rankwire-clock"), Path.of("/dev/full"));
    ApiJob.run(
        2,
        world -> {
          int rank = world.getRank();
          assertFails(MPI.ERR_BAD_FILE, () -> Checkpoint.open(world, file));
          assertFails(MPI.ERR_BAD_FILE, () -> Checkpoint.open(world, rank == 0 ? folder : null));
          assertFails(MPI.ERR_NO_SPACE, () -> Checkpoint.open(world, full));
          assertThat(
                  assertFails(
                      MPI.ERR_NO_SUCH_FILE,
                      () -> Checkpoint.open(world, folder.resolve("pod-" + rank))))
              .hasMessageContaining("ReadWriteMany");
          Intercomm inter = CommunicatorTest.halves(world);
          assertFails(MPI.ERR_COMM, () -> Checkpoint.open(inter, folder));
        });
  }

  @Test
  void whatCannotBeRestoredIsNotRegistered() {
    ApiJob.run(
        1,
        world -> {
          Checkpoint checkpoint = Checkpoint.open(world, folder);
          for (String name : new String[] {null, "", "x".repeat(256), "\ud800"}) {
            assertFails(MPI.ERR_ARG, () -> checkpoint.register(name, new int[1]));
          }
          for (Object buffer :
              new Object[] {
                null, "text", new int[1][1], ByteBuffer.allocate(1).asReadOnlyBuffer()
              }) {
            assertFails(MPI.ERR_BUFFER, () -> checkpoint.register("name", buffer));
          }
          checkpoint.register("x".repeat(255), new int[1]).save();
          assertThat(checkpoint.restore()).isTrue();
        });
  }

  @Test
  void oneRanksTerminationRequestIsEveryRanksOnceAgreed() {
    ApiJob.run(
        3,
        world -> {
          Termination termination = new Termination();
          assertThat(termination.agree(world)).isFalse();
          if (world.getRank() == 2) {
            termination.request();
          }
          assertThat(termination.isRequested()).isEqualTo(world.getRank() == 2);
          assertThat(termination.agree(world)).isTrue();
        });
  }
}

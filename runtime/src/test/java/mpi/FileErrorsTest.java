package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each failure has its class, and in a collective call it reaches every rank. */
class FileErrorsTest {
  private static final int MFD_ALLOW_SEALING = 2;
  private static final int F_ADD_SEALS = 1033;
  private static final int F_SEAL_GROW = 4;
  private static final int CAPABILITY_VERSION_3 = 0x20080522;
  private static final int CAP_DAC_OVERRIDE = 1;

  @TempDir Path folder;

  private String name(String leaf) {
    return folder.resolve(leaf).toString();
  }

  @SuppressWarnings("restricted")
  private static int libc(String function, long first, long second, long third) {
    Linker linker = Linker.nativeLinker();
    FunctionDescriptor shape =
        FunctionDescriptor.of(
            ValueLayout.JAVA_INT,
            ValueLayout.JAVA_LONG,
            ValueLayout.JAVA_LONG,
            ValueLayout.JAVA_LONG);
    try {
      return (int)
          linker
              .downcallHandle(linker.defaultLookup().findOrThrow(function), shape)
              .invokeExact(first, second, third);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void aFileThatCannotBeOpenedFailsEverywhere() throws IOException {
    String present = Files.createFile(folder.resolve("present")).toString();
    ApiJob.run(
        3,
        world -> {
          boolean last = world.getRank() == 2;
          assertThat(
                  assertFails(
                      MPI.ERR_NO_SUCH_FILE, () -> new File(world, name("absent"), MPI.MODE_RDONLY)))
              .hasMessageContaining(name("absent"));
          assertThat(
                  assertFails(
                      MPI.ERR_NO_SUCH_FILE,
                      () -> new File(world, last ? name("absent") : present, FileTest.CREATE)))
              .hasMessageContaining("a volume that every pod mounts");
          assertFails(
              MPI.ERR_FILE_EXISTS, () -> new File(world, present, FileTest.CREATE | MPI.MODE_EXCL));
          assertFails(MPI.ERR_BAD_FILE, () -> new File(world, name(""), MPI.MODE_RDONLY));
          assertFails(MPI.ERR_BAD_FILE, () -> new File(world, present + "\0", MPI.MODE_RDONLY));
          assertFails(
              MPI.ERR_AMODE, () -> new File(world, present, MPI.MODE_RDONLY | MPI.MODE_CREATE));
          assertFails(
              MPI.ERR_NOT_SAME,
              () -> new File(world, present, last ? MPI.MODE_RDWR : MPI.MODE_RDONLY));
          Info pointers = new Info();
          pointers.set("shared_pointer_directory", folder + "/" + world.getRank());
          assertFails(MPI.ERR_NOT_SAME, () -> new File(world, present, MPI.MODE_RDONLY, pointers));
          File file = new File(world, present, MPI.MODE_RDONLY);
          assertThat(file.getInfo().get("filename")).isEqualTo(present);
          file.close();
        });
    File.delete(present);
    assertFails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(present));
  }

  @Test
  void oneRanksDeniedPermissionFailsEveryRank() throws IOException {
    Path path = Files.createFile(folder.resolve("private"));
    Files.setPosixFilePermissions(path, java.util.Set.of());
    String allowed = Files.createFile(folder.resolve("public")).toString();
    ApiJob.run(
        2,
        world -> {
          String name = world.getRank() == 1 ? path.toString() : allowed;
          obeyingWritePermissions(
              () -> assertFails(MPI.ERR_ACCESS, () -> new File(world, name, MPI.MODE_WRONLY)));
        });
  }

  /**
   * Root may write anything, so this thread gives that up. It stays the same user, because another
   * might not be allowed to read the classes that the action is the first to need.
   */
  private static void obeyingWritePermissions(Runnable action) {
    try (Arena arena = Arena.ofConfined()) {
      long header = arena.allocateFrom(ValueLayout.JAVA_INT, CAPABILITY_VERSION_3, 0).address();
      // Effective, permitted and inheritable, for each half of 64 capabilities.
      MemorySegment sets = arena.allocate(ValueLayout.JAVA_INT, 6);
      assertThat(libc("capget", header, sets.address(), 0)).isZero();
      int effective = sets.get(ValueLayout.JAVA_INT, 0);
      sets.set(ValueLayout.JAVA_INT, 0, effective & ~(1 << CAP_DAC_OVERRIDE));
      assertThat(libc("capset", header, sets.address(), 0)).isZero();
      try {
        action.run();
      } finally {
        sets.set(ValueLayout.JAVA_INT, 0, effective);
        libc("capset", header, sets.address(), 0);
      }
    }
  }

  /** A tmpfs refuses more than its whole size at once, without filling up first. */
  @Test
  void aFullDiskFailsEveryRank() throws IOException {
    Path path = Files.createTempFile(Path.of("/dev/shm"), "rankwire", null);
    try {
      FileStore store = Files.getFileStore(path);
      assertThat(store.type()).isEqualTo("tmpfs");
      assertThat(store.getTotalSpace()).isPositive();
      ApiJob.run(
          3,
          world -> {
            File file = new File(world, path.toString(), MPI.MODE_RDWR);
            assertFails(MPI.ERR_NO_SPACE, () -> file.preallocate(2 * store.getTotalSpace()));
            assertThat(file.getSize()).isZero();
            file.close();
          });
    } finally {
      Files.delete(path);
    }
  }

  /**
   * The file is sealed against growing, so only the last of the three windows cannot be written.
   */
  @Test
  void oneAggregatorsFailedWriteFailsEveryRank() {
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      descriptor =
          libc("memfd_create", arena.allocateFrom("sealed").address(), MFD_ALLOW_SEALING, 0);
    }
    try {
      assertThat(libc("ftruncate", descriptor, 2 * 4096, 0)).isZero();
      assertThat(libc("fcntl", descriptor, F_ADD_SEALS, F_SEAL_GROW)).isZero();
      ApiJob.run(
          3,
          world -> {
            File file = new File(world, "/proc/self/fd/" + descriptor, MPI.MODE_RDWR);
            FileTest.interleave(file, world, 0);
            long[] data = new long[512];
            MPIException error =
                assertFails(MPI.ERR_ACCESS, () -> file.writeAtAll(0, data, 512, MPI.LONG));
            assertThat(error.getMessage().contains("on rank 2")).isEqualTo(world.getRank() != 2);
            assertThat(file.writeAtAll(0, data, 100, MPI.LONG).getCount(MPI.LONG)).isEqualTo(100);
            file.close();
          });
    } finally {
      libc("close", descriptor, 0, 0);
    }
  }

  @Test
  void oneRanksBadArgumentFailsEveryRankAndChangesNothing() {
    ApiJob.run(
        2,
        world -> {
          int rank = world.getRank();
          File file = new File(world, name("data"), FileTest.CREATE);
          file.setView(0, MPI.INT, MPI.INT, "native");
          int[] one = {7};
          assertFails(MPI.ERR_BUFFER, () -> file.writeAtAll(0, one, 1 + rank, MPI.INT));
          assertFails(MPI.ERR_COUNT, () -> file.writeOrdered(one, -rank, MPI.INT));
          assertFails(MPI.ERR_ARG, () -> file.writeAtAll(-rank, one, 1, MPI.INT));
          assertFails(MPI.ERR_ARG, () -> file.writeAt(Long.MAX_VALUE, one, 1, MPI.INT));
          assertFails(MPI.ERR_TYPE, () -> file.write(new byte[3], 3, MPI.BYTE));
          assertFails(MPI.ERR_ARG, () -> file.seek(-1, MPI.SEEK_CUR));
          assertFails(MPI.ERR_ARG, () -> file.seekShared(-1, MPI.SEEK_SET));
          assertFails(MPI.ERR_NOT_SAME, () -> file.setSize(rank));
          assertFails(MPI.ERR_NOT_SAME, () -> file.setAtomicity(rank == 0));
          assertFails(
              MPI.ERR_NOT_SAME,
              () -> file.setView(0, MPI.INT, MPI.INT, rank == 0 ? "native" : "external32"));
          assertFails(
              MPI.ERR_UNSUPPORTED_DATAREP,
              () -> file.setView(0, MPI.INT, MPI.INT, rank == 0 ? "native" : "other"));
          Datatype backwards = Datatype.createIndexedBlock(1, new int[] {1, 0}, MPI.INT);
          backwards.commit();
          assertFails(MPI.ERR_TYPE, () -> file.setView(0, MPI.INT, backwards, "native"));
          Info hints = new Info();
          hints.set("cb_nodes", "many");
          assertFails(MPI.ERR_INFO_VALUE, () -> file.setInfo(hints));
          hints.set("cb_nodes", "1");
          file.setInfo(hints);
          assertThat(file.getInfo().get("cb_nodes")).isEqualTo("1");

          assertFails(MPI.ERR_REQUEST, () -> file.readAllEnd(one));
          file.readAllBegin(one, 0, MPI.INT);
          assertFails(MPI.ERR_REQUEST, () -> file.readAllBegin(one, 0, MPI.INT));
          assertFails(MPI.ERR_BUFFER, () -> file.readAllEnd(new int[1]));
          file.readAllEnd(one);
          assertThat(new long[] {file.getSize(), file.getPosition(), file.getPositionShared()})
              .containsOnly(0);
          file.close();
          assertFails(MPI.ERR_FILE, file::getSize);
        });
  }

  @Test
  void errorsGoToTheFilesOwnHandler() {
    ApiJob.run(
        1,
        world -> {
          File file = new File(world, name("data"), MPI.MODE_CREATE | MPI.MODE_WRONLY);
          assertThat(file.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
          List<Object> seen = new ArrayList<>();
          Errhandler handler =
              Errhandler.createForFiles(
                  (which, error) -> seen.addAll(List.of(which, error.getErrorClass())));
          assertFails(MPI.ERR_ARG, () -> world.setErrhandler(handler));
          assertFails(MPI.ERR_ARG, () -> file.setErrhandler(Errhandler.create((_, _) -> {})));
          file.setErrhandler(handler);
          assertFails(MPI.ERR_ACCESS, () -> file.readAll(new byte[1], 1, MPI.BYTE));
          file.callErrhandler(MPI.ERR_IO);
          assertThat(seen).containsExactly(file, MPI.ERR_ACCESS, file, MPI.ERR_IO);
          file.close();

          File.setDefaultErrhandler(handler);
          try {
            assertFails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name("absent")));
            File reading = new File(world, name("data"), MPI.MODE_RDONLY);
            assertFails(MPI.ERR_READ_ONLY, () -> reading.write(new byte[1], 1, MPI.BYTE));
            assertThat(seen).endsWith(MPI.ERR_NO_SUCH_FILE, reading, MPI.ERR_READ_ONLY);
            reading.close();
          } finally {
            File.setDefaultErrhandler(MPI.ERRORS_RETURN);
          }
        });
  }
}

package dev.rankwire.os;

import static dev.rankwire.os.Descriptors.O_CREAT;
import static dev.rankwire.os.Descriptors.O_EXCL;
import static dev.rankwire.os.Descriptors.O_RDWR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  private static final int OWNER_ONLY = 0b111_000_000;

  @TempDir Path folder;

  @Test
  void positionsHave64Bits() {
    // Cut to an int, this size would be -1, which means a failure.
    long size = (1L << 32) - 1;
    int file = Memory.memfdCreate("sparse");
    try (Arena arena = Arena.ofConfined()) {
      assertThat(FileIo.pwrite(file, arena.allocateFrom("abc").address(), 3, size - 3))
          .isEqualTo(3);
      assertThat(FileIo.lseek(file, 0, FileIo.SEEK_END)).isEqualTo(size);
      assertThat(FileIo.ftruncate(file, size - 1)).isZero();
      MemorySegment text = arena.allocate(8);
      assertThat(FileIo.pread(file, text.address(), 7, size - 3)).isEqualTo(2);
      assertThat(text.getString(0)).isEqualTo("ab");
    }
    assertThat(Descriptors.close(file)).isZero();
  }

  @Test
  void fallocateReportsItsErrorLikeTheOthers() {
    int file = FileSystem.open(path("file"), O_RDWR | O_CREAT, OWNER_ONLY);
    assertThat(FileIo.posixFallocate(file, 0, 100)).isZero();
    assertThat(FileIo.fsync(file)).isZero();
    assertThat(folder.resolve("file")).hasSize(100);
    assertThat(FileIo.posixFallocate(file, 0, -1)).isEqualTo(-Errno.EINVAL);
    Descriptors.close(file);
  }

  @Test
  void namesAreMadeMovedAndRemoved() {
    assertThat(FileSystem.mkdir(path("a"), OWNER_ONLY)).isZero();
    assertThat(FileSystem.mkfifo(path("a/pipe"), OWNER_ONLY)).isZero();
    assertThat(FileSystem.rename(path("a"), path("b"))).isZero();
    assertThat(FileSystem.access(path("a"), FileSystem.F_OK)).isEqualTo(-Errno.ENOENT);
    assertThat(FileSystem.open(path("b/pipe"), O_CREAT | O_EXCL, 0)).isEqualTo(-Errno.EEXIST);
    assertThat(FileSystem.rmdir(path("b"))).isEqualTo(-Errno.ENOTEMPTY);
    assertThat(FileSystem.unlink(path("b/pipe"))).isZero();
    assertThat(FileSystem.rmdir(path("b"))).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aLockExcludesAnotherDescriptorOfThisProcessFromItsRangeAlone() throws Exception {
    int first = FileSystem.open(path("file"), O_RDWR | O_CREAT, OWNER_ONLY);
    int second = FileSystem.open(path("file"), O_RDWR, 0);
    assertThat(FileIo.lock(first, FileIo.F_WRLCK, 10, 5)).isZero();
    assertThat(FileIo.lock(second, FileIo.F_WRLCK, 0, 10)).isZero();
    assertThat(FileIo.lock(second, FileIo.F_WRLCK, 15, 0)).isZero();

    var overlapping =
        CompletableFuture.supplyAsync(() -> FileIo.lock(second, FileIo.F_RDLCK, 14, 1));
    assertThatExceptionOfType(TimeoutException.class)
        .isThrownBy(() -> overlapping.get(100, MILLISECONDS));
    assertThat(FileIo.lock(first, FileIo.F_UNLCK, 10, 5)).isZero();
    assertThat(overlapping.get()).isZero();
    Descriptors.close(first);
    Descriptors.close(second);
  }

  private byte[] path(String name) {
    return folder.resolve(name).toString().getBytes(UTF_8);
  }
}

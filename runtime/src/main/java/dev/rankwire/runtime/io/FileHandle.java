package dev.rankwire.runtime.io;

import static dev.rankwire.os.Descriptors.O_CLOEXEC;
import static dev.rankwire.os.Descriptors.O_CREAT;
import static dev.rankwire.os.Descriptors.O_EXCL;
import static dev.rankwire.os.Descriptors.O_RDONLY;
import static dev.rankwire.os.Descriptors.O_WRONLY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.FileIo;
import dev.rankwire.os.FileSystem;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.util.function.LongSupplier;

/** A file that one rank has open. Positions are in bytes from its start. */
public final class FileHandle implements AutoCloseable {
  private static final int READ_WRITE_FOR_ALL = 0x1b6;

  private final String path;
  private int number;
  private boolean unsynced;

  FileHandle(String path, int flags) {
    this.path = path;
    int opened = FileSystem.open(bytesOf(path), flags | O_CLOEXEC, READ_WRITE_FOR_ALL);
    number = (int) FileErrors.check(opened, "open", path);
  }

  public static FileHandle toRead(String path) {
    return new FileHandle(path, O_RDONLY);
  }

  /** Fails if the file exists. */
  public static FileHandle toWriteNew(String path) {
    return new FileHandle(path, O_WRONLY | O_CREAT | O_EXCL);
  }

  /** Creates the file if it is missing. */
  public static FileHandle toWrite(String path) {
    return new FileHandle(path, O_WRONLY | O_CREAT);
  }

  /** Puts a folder's list of names on the storage device. */
  static void syncFolder(String path) {
    try (FileHandle folder = toRead(path)) {
      folder.unsynced = true;
      folder.sync();
    }
  }

  /** Unlike the JDK's test, it finds any name whatever the locale. */
  static boolean exists(String path) {
    return FileSystem.access(bytesOf(path), FileSystem.F_OK) == 0;
  }

  static void delete(String path) {
    FileErrors.check(FileSystem.unlink(bytesOf(path)), "delete", path);
  }

  static void deleteIfPresent(String path) {
    int result = FileSystem.unlink(bytesOf(path));
    if (result != -Errno.ENOENT) {
      FileErrors.check(result, "delete", path);
    }
  }

  /** Returns the bytes read, which are fewer only at the end of the file. */
  public long read(long position, long address, long length) {
    return transfer(false, position, address, length);
  }

  /** Reads zeros for what lies beyond the end of the file. */
  void readPadded(long position, long address, long length) {
    long found = read(position, address, length);
    NativeMemory.ALL.asSlice(address + found, length - found).fill((byte) 0);
  }

  public void write(long position, long address, long length) {
    unsynced = true;
    if (transfer(true, position, address, length) < length) {
      throw FileErrors.failure(Errno.ENOSPC, "write", path);
    }
  }

  public long size() {
    return FileErrors.check(FileIo.lseek(number, 0, FileIo.SEEK_END), "find the size of", path);
  }

  void resize(long bytes) {
    unsynced = true;
    FileErrors.check(FileIo.ftruncate(number, bytes), "resize", path);
  }

  void preallocate(long bytes) {
    unsynced = true;
    if (bytes != 0) {
      FileErrors.check(
          FileIo.posixFallocate(number, 0, bytes), "reserve " + bytes + " bytes for", path);
    }
  }

  /** Puts this rank's changes on the storage device. */
  public void sync() {
    if (unsynced) {
      int result = FileIo.fsync(number);
      // A device such as /dev/null has nothing to flush.
      if (result != -Errno.EINVAL) {
        FileErrors.check(result, "flush", path);
      }
      unsynced = false;
    }
  }

  /**
   * Runs {@code body} with a range locked: to the end of the file, if {@code length} is 0. The body
   * must not wait for another rank, which may itself be waiting for the lock.
   */
  long locked(boolean exclusive, long position, long length, LongSupplier body) {
    lock(exclusive ? FileIo.F_WRLCK : FileIo.F_RDLCK, position, length);
    try {
      return body.getAsLong();
    } finally {
      lock(FileIo.F_UNLCK, position, length);
    }
  }

  @Override
  public void close() {
    int closing = number;
    number = -1;
    if (closing >= 0) {
      FileErrors.check(Descriptors.close(closing), "close", path);
    }
  }

  private void lock(short type, long position, long length) {
    FileErrors.check(
        FileIo.lock(number, type, position, length),
        "take the lock, which atomic mode and the shared pointer need, on",
        path);
  }

  private long transfer(boolean writes, long position, long address, long length) {
    long done = 0;
    while (done < length) {
      long count =
          writes
              ? FileIo.pwrite(number, address + done, length - done, position + done)
              : FileIo.pread(number, address + done, length - done, position + done);
      if (count == 0) {
        break;
      }
      done += FileErrors.check(count, writes ? "write" : "read", path);
    }
    return done;
  }

  /** A path as the C library takes it. */
  static byte[] bytesOf(String path) {
    if (path.isEmpty() || path.indexOf(0) >= 0) {
      throw new MpiFailure(ErrorClass.BAD_FILE, "a file's name must not be empty or hold a NUL");
    }
    return path.getBytes(UTF_8);
  }
}

package dev.rankwire.runtime.io;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.LongSupplier;

/** A file that one rank has open. Positions are in bytes from its start. */
public final class FileHandle implements AutoCloseable {
  static final int O_RDONLY = 0;
  static final int O_WRONLY = 1;
  static final int O_RDWR = 2;
  static final int O_CREAT = 0x40;
  static final int O_EXCL = 0x80;

  private static final int O_CLOEXEC = 0x80000;
  private static final int READ_WRITE_FOR_ALL = 0x1b6;
  private static final int SEEK_END = 2;

  /** Such a lock belongs to the descriptor, so it also excludes ranks of the same process. */
  private static final int F_OFD_SETLKW = 38;

  private static final short F_RDLCK = 0;
  private static final short F_WRLCK = 1;
  private static final short F_UNLCK = 2;

  // struct flock
  private static final int FLOCK_START = 8;
  private static final int FLOCK_LENGTH = 16;
  private static final int FLOCK_BYTES = 32;

  private static final MemorySegment OPEN = SystemCall.find("open");
  private static final MemorySegment CLOSE = SystemCall.find("close");
  private static final MemorySegment UNLINK = SystemCall.find("unlink");
  private static final MemorySegment PREAD = SystemCall.find("pread");
  private static final MemorySegment PWRITE = SystemCall.find("pwrite");
  private static final MemorySegment LSEEK = SystemCall.find("lseek");
  private static final MemorySegment FTRUNCATE = SystemCall.find("ftruncate");
  private static final MemorySegment FALLOCATE = SystemCall.find("posix_fallocate");
  private static final MemorySegment FSYNC = SystemCall.find("fsync");
  private static final MemorySegment FCNTL = SystemCall.find("fcntl");

  private final String path;
  private int number;
  private boolean unsynced;

  FileHandle(String path, int flags) {
    this.path = path;
    number = (int) onPath(OPEN, path, flags | O_CLOEXEC).orThrow("open", path);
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

  static void delete(String path) {
    onPath(UNLINK, path, 0).orThrow("delete", path);
  }

  static void deleteIfPresent(String path) {
    SystemCall call = onPath(UNLINK, path, 0);
    if (call.errno() != SystemCall.ENOENT) {
      call.orThrow("delete", path);
    }
  }

  /** Returns the bytes read, which are fewer only at the end of the file. */
  public long read(long position, long address, long length) {
    return transfer(PREAD, "read", position, address, length);
  }

  /** Reads zeros for what lies beyond the end of the file. */
  void readPadded(long position, long address, long length) {
    long found = read(position, address, length);
    NativeMemory.ALL.asSlice(address + found, length - found).fill((byte) 0);
  }

  public void write(long position, long address, long length) {
    unsynced = true;
    if (transfer(PWRITE, "write", position, address, length) < length) {
      throw SystemCall.failure(SystemCall.ENOSPC, "write", path);
    }
  }

  public long size() {
    return SystemCall.of(LSEEK, number, 0, SEEK_END, 0).orThrow("find the size of", path);
  }

  void resize(long bytes) {
    unsynced = true;
    SystemCall.ofInt(FTRUNCATE, number, bytes, 0).orThrow("resize", path);
  }

  void preallocate(long bytes) {
    unsynced = true;
    int errno = bytes == 0 ? 0 : SystemCall.EINTR;
    while (errno == SystemCall.EINTR) {
      errno = (int) SystemCall.of(FALLOCATE, number, 0, bytes, 0).value();
    }
    if (errno != 0) {
      throw SystemCall.failure(errno, "reserve " + bytes + " bytes for", path);
    }
  }

  /** Puts this rank's changes on the storage device. */
  public void sync() {
    if (unsynced) {
      SystemCall call = SystemCall.ofInt(FSYNC, number, 0, 0);
      // A device such as /dev/null has nothing to flush.
      if (call.errno() != SystemCall.EINVAL) {
        call.orThrow("flush", path);
      }
      unsynced = false;
    }
  }

  /**
   * Runs {@code body} with a range locked: to the end of the file, if {@code length} is 0. The body
   * must not wait for another rank, which may itself be waiting for the lock.
   */
  long locked(boolean exclusive, long position, long length, LongSupplier body) {
    lock(exclusive ? F_WRLCK : F_RDLCK, position, length);
    try {
      return body.getAsLong();
    } finally {
      lock(F_UNLCK, position, length);
    }
  }

  @Override
  public void close() {
    int closing = number;
    number = -1;
    // The number is free whatever close returns, so it is never tried again.
    SystemCall call = SystemCall.of(CLOSE, closing, 0, 0, 0);
    if (closing >= 0 && (int) call.value() < 0 && call.errno() != SystemCall.EINTR) {
      throw SystemCall.failure(call.errno(), "close", path);
    }
  }

  private void lock(short kind, long position, long length) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment flock = arena.allocate(FLOCK_BYTES, Long.BYTES);
      flock.set(ValueLayout.JAVA_SHORT, 0, kind);
      flock.set(ValueLayout.JAVA_LONG, FLOCK_START, position);
      flock.set(ValueLayout.JAVA_LONG, FLOCK_LENGTH, length);
      SystemCall.ofInt(FCNTL, number, F_OFD_SETLKW, flock.address())
          .orThrow("take the lock, which atomic mode and the shared pointer need, on", path);
    }
  }

  private long transfer(
      MemorySegment function, String verb, long position, long address, long length) {
    long done = 0;
    while (done < length) {
      SystemCall call =
          SystemCall.of(function, number, address + done, length - done, position + done);
      if (call.value() == 0) {
        break;
      } else if (call.value() > 0 || call.errno() != SystemCall.EINTR) {
        done += call.orThrow(verb, path);
      }
    }
    return done;
  }

  static SystemCall onPath(MemorySegment function, String path, int flags) {
    if (path.isEmpty() || path.indexOf(0) >= 0) {
      throw new MpiFailure(ErrorClass.BAD_FILE, "a file's name must not be empty or hold a NUL");
    }
    try (Arena arena = Arena.ofConfined()) {
      return SystemCall.ofInt(
          function, arena.allocateFrom(path).address(), flags, READ_WRITE_FOR_ALL);
    }
  }
}

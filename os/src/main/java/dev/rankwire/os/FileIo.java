package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Calls on an open file. Java's channels hide errno, close when a thread is interrupted, and lock
 * for a whole process.
 */
public final class FileIo {
  public static final int SEEK_END = 2;

  public static final short F_RDLCK = 0;
  public static final short F_WRLCK = 1;
  public static final short F_UNLCK = 2;

  private static final int F_OFD_SETLKW = 38;

  private static final int FLOCK_START_OFFSET = 8;
  private static final int FLOCK_LENGTH_OFFSET = 16;
  private static final int FLOCK_BYTES = 32;

  private static final NativeFunction PREAD = NativeFunction.inLibc("pread");
  private static final NativeFunction PWRITE = NativeFunction.inLibc("pwrite");
  private static final NativeFunction LSEEK = NativeFunction.inLibc("lseek");
  private static final NativeFunction FTRUNCATE = NativeFunction.inLibc("ftruncate");
  private static final NativeFunction FALLOCATE = NativeFunction.inLibc("posix_fallocate");
  private static final NativeFunction FSYNC = NativeFunction.inLibc("fsync");

  private FileIo() {}

  /** Returns the count of bytes read, which is 0 at the end of the file. */
  public static long pread(int descriptor, long address, long length, long position) {
    return PREAD.callLong(descriptor, address, length, position);
  }

  /** Returns the count of bytes written, which may be less than {@code length}. */
  public static long pwrite(int descriptor, long address, long length, long position) {
    return PWRITE.callLong(descriptor, address, length, position);
  }

  public static long lseek(int descriptor, long offset, int whence) {
    return LSEEK.callLong(descriptor, offset, whence);
  }

  public static int ftruncate(int descriptor, long length) {
    return FTRUNCATE.callInt(descriptor, length);
  }

  public static int posixFallocate(int descriptor, long position, long length) {
    int error;
    do {
      // It returns the error number, and leaves errno alone.
      error = FALLOCATE.callInt(descriptor, position, length);
    } while (error == Errno.EINTR);
    return -error;
  }

  public static int fsync(int descriptor) {
    return FSYNC.callInt(descriptor);
  }

  /**
   * Waits for a lock on a range, or releases it. A {@code length} of 0 reaches to the end of the
   * file. The lock belongs to the open file description, so it also excludes other descriptors of
   * this process.
   */
  public static int lock(int descriptor, short type, long position, long length) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment flock = arena.allocate(FLOCK_BYTES, Long.BYTES);
      flock.set(JAVA_SHORT, 0, type);
      flock.set(JAVA_LONG, FLOCK_START_OFFSET, position);
      flock.set(JAVA_LONG, FLOCK_LENGTH_OFFSET, length);
      return Descriptors.FCNTL.callInt(descriptor, F_OFD_SETLKW, flock.address());
    }
  }
}

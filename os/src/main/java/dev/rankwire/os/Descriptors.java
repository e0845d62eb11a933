package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Calls on a file descriptor of any kind, and pipes. */
public final class Descriptors {
  public static final int O_RDONLY = 0;
  public static final int O_WRONLY = 1;
  public static final int O_RDWR = 2;
  public static final int O_CREAT = 0x40;
  public static final int O_EXCL = 0x80;
  public static final int O_NONBLOCK = 0x800;
  public static final int O_ASYNC = 0x2000;
  public static final int O_CLOEXEC = 0x80000;

  public static final int F_DUPFD = 0;
  public static final int F_SETFD = 2;
  public static final int F_SETFL = 4;
  public static final int F_SETOWN = 8;
  public static final int F_SETSIG = 10;
  public static final int FD_CLOEXEC = 1;

  static final NativeFunction FCNTL = NativeFunction.inLibc("fcntl");

  private static final NativeFunction READ = NativeFunction.inLibc("read");
  private static final NativeFunction WRITE = NativeFunction.inLibc("write");
  private static final NativeFunction CLOSE = NativeFunction.inLibc("close");
  private static final NativeFunction PIPE2 = NativeFunction.inLibc("pipe2");
  private static final NativeFunction ISATTY = NativeFunction.inLibc("isatty");

  private Descriptors() {}

  /** Returns the count of bytes read, which is 0 at the end. */
  public static int read(int descriptor, byte[] into, int offset, int length) {
    return readWith(READ, descriptor, into, offset, length);
  }

  /** Returns the count of bytes written, which may be less than {@code length}. */
  public static int write(int descriptor, byte[] bytes, int offset, int length) {
    try (Arena arena = Arena.ofConfined()) {
      return WRITE.callInt(descriptor, Pointers.toCopy(arena, bytes, offset, length), length);
    }
  }

  /**
   * Never repeated: Linux frees the number even if a signal interrupts the call, and another thread
   * may have been given it since.
   */
  public static int close(int descriptor) {
    int result = CLOSE.callIntOnce(descriptor);
    return result == -Errno.EINTR ? 0 : result;
  }

  /** For the commands whose argument is an integer. */
  public static int fcntl(int descriptor, int command, int argument) {
    return FCNTL.callInt(descriptor, command, argument);
  }

  /** Puts the reading end in {@code ends[0]}, and the writing end in {@code ends[1]}. */
  public static int pipe2(int[] ends, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pair = arena.allocate(JAVA_INT, 2);
      int result = PIPE2.callInt(pair.address(), flags);
      MemorySegment.copy(pair, JAVA_INT, 0, ends, 0, 2);
      return result;
    }
  }

  public static boolean isatty(int descriptor) {
    return ISATTY.callInt(descriptor) == 1;
  }

  /** For {@code read}, and for {@code recv} with no flags. */
  static int readWith(
      NativeFunction function, int descriptor, byte[] into, int offset, int length) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(length);
      int count = function.callInt(descriptor, buffer.address(), length, 0);
      MemorySegment.copy(buffer, JAVA_BYTE, 0, into, offset, Math.max(0, count));
      return count;
    }
  }
}

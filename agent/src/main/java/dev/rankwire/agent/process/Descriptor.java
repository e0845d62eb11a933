package dev.rankwire.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An open file descriptor. Its owner closes it once, when no other thread can be using it. */
public record Descriptor(int number) {
  public static final Descriptor STANDARD_INPUT = new Descriptor(0);
  public static final Descriptor STANDARD_OUTPUT = new Descriptor(1);
  public static final Descriptor STANDARD_ERROR = new Descriptor(2);

  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int SOL_SOCKET = 1;
  private static final int SO_DOMAIN = 39;
  private static final int SHUT_RDWR = 2;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MFD_CLOEXEC = 1;
  private static final int F_DUPFD = 0;
  private static final int F_SETFD = 2;
  private static final int FD_CLOEXEC = 1;
  private static final int POLLIN = 1;
  private static final int POLLOUT = 4;

  /** Above the numbers that shell scripts redirect, so that a wrapper cannot close it by chance. */
  private static final int FIRST_INHERITED = 100;

  /** Under a low limit of open files. A POSIX shell can name only those below this. */
  private static final int LOWEST_INHERITED = 10;

  /** The two ends of a pipe, the reading one first, or of a socket. No child inherits them. */
  public record Pair(Descriptor first, Descriptor second) {}

  public static Pair pipe() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      Libc.require("pipe2", ends.address(), Libc.O_CLOEXEC);
      return pairOf(ends);
    }
  }

  public static Pair socketPair() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      Libc.require("socketpair", AF_UNIX, SOCK_STREAM | Libc.O_CLOEXEC, 0, ends.address());
      return pairOf(ends);
    }
  }

  /** Returns the path of a file that lives in memory, and vanishes with this process. */
  public static String memoryFile(String name, byte[] content) {
    try (Arena arena = Arena.ofConfined()) {
      int number = Libc.require("memfd_create", Libc.string(arena, name), MFD_CLOEXEC);
      new Descriptor(number).write(content, content.length);
      return "/proc/" + ProcessHandle.current().pid() + "/fd/" + number;
    }
  }

  /** Closes this, and returns a copy that the next child will inherit. */
  public Descriptor intoInheritable() {
    int first = OpenFileLimit.get() >= 2 * FIRST_INHERITED ? FIRST_INHERITED : LOWEST_INHERITED;
    Descriptor copy = new Descriptor(Libc.require("fcntl", number, F_DUPFD, first));
    close();
    return copy;
  }

  void keepFromChildren() {
    Libc.call("fcntl", number, F_SETFD, FD_CLOEXEC);
  }

  /** Waits for bytes and returns their count, or 0 at the end. */
  public int read(byte[] into, int offset, int length) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(length);
      int count = Math.max(0, Libc.call("read", number, buffer.address(), length));
      MemorySegment.copy(buffer, JAVA_BYTE, 0, into, offset, count);
      return count;
    }
  }

  /** Waits until all is written. Returns false if it cannot be, as when the reader has gone. */
  public boolean write(byte[] bytes, int length) {
    return tryWrite(bytes, length) == null;
  }

  /** As {@link #write}, but returns why it failed, or null. */
  public @Nullable WriteError tryWrite(byte[] bytes, int length) {
    try (Arena arena = Arena.ofConfined()) {
      long address = copyOf(arena, bytes, length);
      for (int written = 0; written < length; ) {
        int count = Libc.call("write", number, address + written, (long) length - written);
        if (count == -Libc.EAGAIN) {
          poll(POLLOUT, -1); // Another program has made the shared stream non-blocking.
        } else if (count < 0) {
          return new WriteError(-count);
        } else {
          written += count;
        }
      }
      return null;
    }
  }

  /** Writes to a socket without waiting, and returns whether it took everything. */
  public boolean offer(byte[] bytes) {
    try (Arena arena = Arena.ofConfined()) {
      long address = copyOf(arena, bytes, bytes.length);
      return Libc.call("send", number, address, bytes.length, MSG_DONTWAIT | MSG_NOSIGNAL)
          == bytes.length;
    }
  }

  /** Whether a read would return within so many milliseconds. */
  public boolean awaitInput(int millis) {
    return poll(POLLIN, millis);
  }

  public boolean isTerminal() {
    return Libc.call("isatty", number) == 1;
  }

  boolean isNetworkSocket() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment domain = arena.allocate(JAVA_INT);
      MemorySegment length = arena.allocateFrom(JAVA_INT, Integer.BYTES);
      return Libc.call(
                  "getsockopt", number, SOL_SOCKET, SO_DOMAIN, domain.address(), length.address())
              == 0
          && domain.get(JAVA_INT, 0) != AF_UNIX;
    }
  }

  /** Ends a socket in both directions. What has already arrived can still be read. */
  public void shutDown() {
    Libc.call("shutdown", number, SHUT_RDWR);
  }

  public void close() {
    Libc.call("close", number);
  }

  private boolean poll(int events, int millis) {
    try (Arena arena = Arena.ofConfined()) {
      // struct pollfd: the descriptor, then two shorts, here as one little-endian int.
      MemorySegment request = arena.allocate(JAVA_INT, 2);
      request.set(JAVA_INT, 0, number);
      request.set(JAVA_INT, Integer.BYTES, events);
      return Libc.call("poll", request.address(), 1, millis) != 0;
    }
  }

  private static long copyOf(Arena arena, byte[] bytes, int length) {
    MemorySegment buffer = arena.allocate(length);
    MemorySegment.copy(bytes, 0, buffer, JAVA_BYTE, 0, length);
    return buffer.address();
  }

  private static Pair pairOf(MemorySegment ends) {
    return new Pair(
        new Descriptor(ends.get(JAVA_INT, 0)), new Descriptor(ends.get(JAVA_INT, Integer.BYTES)));
  }
}

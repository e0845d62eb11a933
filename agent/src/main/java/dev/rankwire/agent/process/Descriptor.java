package dev.rankwire.agent.process;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.Memory;
import dev.rankwire.os.MissingFunctionException;
import dev.rankwire.os.PollSet;
import dev.rankwire.os.ResourceLimit;
import dev.rankwire.os.Sockets;
import org.jspecify.annotations.Nullable;

/** An open file descriptor. Its owner closes it once, when no other thread can be using it. */
public record Descriptor(int number) {
  public static final Descriptor STANDARD_INPUT = new Descriptor(0);
  public static final Descriptor STANDARD_OUTPUT = new Descriptor(1);
  public static final Descriptor STANDARD_ERROR = new Descriptor(2);

  /** Above the numbers that shell scripts redirect, so that a wrapper cannot close it by chance. */
  private static final int FIRST_INHERITED = 100;

  /** Under a low limit of open files. A POSIX shell can name only those below this. */
  private static final int LOWEST_INHERITED = 10;

  /** The two ends of a pipe, the reading one first, or of a socket. No child inherits them. */
  public record Pair(Descriptor first, Descriptor second) {}

  public static Pair pipe() {
    int[] ends = new int[2];
    SpawnException.unlessFailed("pipe2", Descriptors.pipe2(ends, Descriptors.O_CLOEXEC));
    return pairOf(ends);
  }

  public static Pair socketPair() {
    int[] ends = new int[2];
    int type = Sockets.SOCK_STREAM | Sockets.SOCK_CLOEXEC;
    SpawnException.unlessFailed("socketpair", Sockets.socketpair(Sockets.AF_UNIX, type, ends));
    return pairOf(ends);
  }

  /** Returns the path of a file that lives in memory, and vanishes with this process. */
  public static String memoryFile(String name, byte[] content) {
    try {
      int number = SpawnException.unlessFailed("memfd_create", Memory.memfdCreate(name));
      new Descriptor(number).write(content, content.length);
      return "/proc/" + ProcessHandle.current().pid() + "/fd/" + number;
    } catch (MissingFunctionException e) {
      throw SpawnException.of(e);
    }
  }

  /** Closes this, and returns a copy that the next child will inherit. */
  public Descriptor intoInheritable() {
    int first =
        ResourceLimit.OPEN_FILES.soft() >= 2 * FIRST_INHERITED ? FIRST_INHERITED : LOWEST_INHERITED;
    int copy =
        SpawnException.unlessFailed("fcntl", Descriptors.fcntl(number, Descriptors.F_DUPFD, first));
    close();
    return new Descriptor(copy);
  }

  void keepFromChildren() {
    Descriptors.fcntl(number, Descriptors.F_SETFD, Descriptors.FD_CLOEXEC);
  }

  /** Waits for bytes and returns their count, or 0 at the end. */
  public int read(byte[] into, int offset, int length) {
    return Math.max(0, Descriptors.read(number, into, offset, length));
  }

  /** Waits until all is written. Returns false if it cannot be, as when the reader has gone. */
  public boolean write(byte[] bytes, int length) {
    return tryWrite(bytes, length) == null;
  }

  /** As {@link #write}, but returns why it failed, or null. */
  public @Nullable WriteError tryWrite(byte[] bytes, int length) {
    for (int written = 0; written < length; ) {
      int count = Descriptors.write(number, bytes, written, length - written);
      if (count == -Errno.EAGAIN) {
        // Another program has made the shared stream non-blocking.
        PollSet.poll(number, PollSet.POLLOUT, -1);
      } else if (count < 0) {
        return new WriteError(-count);
      } else {
        written += count;
      }
    }
    return null;
  }

  /** Writes to a socket without waiting, and returns whether it took everything. */
  public boolean offer(byte[] bytes) {
    int flags = Sockets.MSG_DONTWAIT | Sockets.MSG_NOSIGNAL;
    return Sockets.send(number, bytes, 0, bytes.length, flags) == bytes.length;
  }

  /** Whether a read would return within so many milliseconds. */
  public boolean awaitInput(int millis) {
    return PollSet.poll(number, PollSet.POLLIN, millis) != 0;
  }

  public boolean isTerminal() {
    return Descriptors.isatty(number);
  }

  boolean isNetworkSocket() {
    int domain = Sockets.getsockopt(number, Sockets.SOL_SOCKET, Sockets.SO_DOMAIN);
    return domain >= 0 && domain != Sockets.AF_UNIX;
  }

  /** Ends a socket in both directions. What has already arrived can still be read. */
  public void shutDown() {
    Sockets.shutdown(number, Sockets.SHUT_RDWR);
  }

  public void close() {
    Descriptors.close(number);
  }

  private static Pair pairOf(int[] ends) {
    return new Pair(new Descriptor(ends[0]), new Descriptor(ends[1]));
  }
}

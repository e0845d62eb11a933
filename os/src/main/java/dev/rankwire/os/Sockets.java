package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sockets by descriptor. Java's own can neither adopt a descriptor nor pass one to a child. */
public final class Sockets {
  public static final int AF_UNIX = 1;
  public static final int SOCK_STREAM = 1;
  public static final int SOCK_CLOEXEC = 0x80000;
  public static final int SOL_SOCKET = 1;

  /**
   * Its first integer is the id of the process at the other end, or of the one that made the pair.
   */
  public static final int SO_PEERCRED = 17;

  public static final int SO_DOMAIN = 39;
  public static final int SHUT_RDWR = 2;
  public static final int MSG_DONTWAIT = 0x40;
  public static final int MSG_NOSIGNAL = 0x4000;

  private static final NativeFunction SOCKETPAIR = NativeFunction.inLibc("socketpair");
  private static final NativeFunction SEND = NativeFunction.inLibc("send");
  private static final NativeFunction RECV = NativeFunction.inLibc("recv");
  private static final NativeFunction GETSOCKOPT = NativeFunction.inLibc("getsockopt");
  private static final NativeFunction SHUTDOWN = NativeFunction.inLibc("shutdown");

  private Sockets() {}

  /** Puts the two descriptors in {@code ends}. */
  public static int socketpair(int domain, int type, int[] ends) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pair = arena.allocate(JAVA_INT, 2);
      int result = SOCKETPAIR.callInt(domain, type, 0, pair.address());
      MemorySegment.copy(pair, JAVA_INT, 0, ends, 0, 2);
      return result;
    }
  }

  /** Returns the count of bytes sent, which may be less than {@code length}. */
  public static int send(int socket, byte[] bytes, int offset, int length, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      return SEND.callInt(socket, Pointers.toCopy(arena, bytes, offset, length), length, flags);
    }
  }

  /** Returns the count of bytes received, which is 0 at the end. */
  public static int recv(int socket, byte[] into, int offset, int length) {
    return Descriptors.readWith(RECV, socket, into, offset, length);
  }

  /** Sends straight from an array, without blocking. Returns the count of bytes sent, or -1. */
  public static long sendNow(int socket, MemorySegment bytes) {
    return SEND.callWithArray(socket, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
  }

  /** Receives straight into an array, without blocking. Returns the count, 0 at the end, or -1. */
  public static long recvNow(int socket, MemorySegment into) {
    return RECV.callWithArray(socket, into, MSG_DONTWAIT);
  }

  /** Returns the value of an option that is an integer and never negative. */
  public static int getsockopt(int socket, int level, int option) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(JAVA_INT);
      MemorySegment length = arena.allocateFrom(JAVA_INT, Integer.BYTES);
      int result = GETSOCKOPT.callInt(socket, level, option, value.address(), length.address());
      return result < 0 ? result : value.get(JAVA_INT, 0);
    }
  }

  public static int shutdown(int socket, int how) {
    return SHUTDOWN.callInt(socket, how);
  }
}

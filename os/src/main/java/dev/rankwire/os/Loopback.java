package dev.rankwire.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * TCP on 127.0.0.1 by descriptor, which costs a start far less than Java's sockets do. No child
 * inherits them. Each call returns minus errno if it fails.
 */
public final class Loopback {
  private static final int AF_INET = 2;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_NODELAY = 1;
  private static final int ADDRESS_BYTES = 16;

  /** The kernel lowers it to its own limit. */
  private static final int BACKLOG = 1 << 16;

  private static final NativeFunction SOCKET = NativeFunction.inLibc("socket");
  private static final NativeFunction BIND = NativeFunction.inLibc("bind");
  private static final NativeFunction LISTEN = NativeFunction.inLibc("listen");
  private static final NativeFunction ACCEPT4 = NativeFunction.inLibc("accept4");
  private static final NativeFunction CONNECT = NativeFunction.inLibc("connect");
  private static final NativeFunction GETSOCKNAME = NativeFunction.inLibc("getsockname");
  private static final NativeFunction SETSOCKOPT = NativeFunction.inLibc("setsockopt");

  private Loopback() {}

  /** Listens on a free port. The listener does not block, and the sockets that it accepts do. */
  public static int listen() {
    int socket = open(Descriptors.O_NONBLOCK, BIND, 0);
    return socket < 0 ? socket : unlessFailed(socket, LISTEN.callInt(socket, BACKLOG));
  }

  public static int accept(int listener) {
    return ACCEPT4.callInt(listener, 0, 0, Sockets.SOCK_CLOEXEC);
  }

  public static int connect(int port) {
    return open(0, CONNECT, port);
  }

  public static int portOf(int socket) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(ADDRESS_BYTES);
      int result = GETSOCKNAME.callInt(socket, address.address(), intOf(arena, ADDRESS_BYTES));
      byte[] port = new byte[2];
      MemorySegment.copy(address, JAVA_BYTE, 2, port, 0, port.length);
      return result < 0 ? result : (port[0] & 0xff) << 8 | (port[1] & 0xff);
    }
  }

  /** Short messages go at once. A socket that is accepted inherits that from its listener. */
  private static int open(int flags, NativeFunction attach, int port) {
    int socket = SOCKET.callInt(AF_INET, Sockets.SOCK_STREAM | Sockets.SOCK_CLOEXEC | flags, 0);
    if (socket < 0) {
      return socket;
    }
    byte[] address = {AF_INET, 0, (byte) (port >> 8), (byte) port, 127, 0, 0, 1};
    try (Arena arena = Arena.ofConfined()) {
      SETSOCKOPT.callInt(socket, IPPROTO_TCP, TCP_NODELAY, intOf(arena, 1), Integer.BYTES);
      MemorySegment copy = arena.allocate(ADDRESS_BYTES);
      MemorySegment.copy(address, 0, copy, JAVA_BYTE, 0, address.length);
      return unlessFailed(socket, attach.callInt(socket, copy.address(), ADDRESS_BYTES));
    }
  }

  /** A small {@code int}, little-endian as all of Rankwire's architectures are. */
  private static long intOf(Arena arena, int value) {
    return Pointers.toCopy(arena, new byte[] {(byte) value, 0, 0, 0}, 0, Integer.BYTES);
  }

  private static int unlessFailed(int socket, int result) {
    if (result < 0) {
      Descriptors.close(socket);
      return result;
    }
    return socket;
  }
}

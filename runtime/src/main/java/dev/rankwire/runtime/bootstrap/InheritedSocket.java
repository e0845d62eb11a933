package dev.rankwire.runtime.bootstrap;

import dev.rankwire.os.Sockets;
import dev.rankwire.pmi.protocol.ByteSource;

/**
 * A socket that the launcher left open for this process. Java has no way to adopt a descriptor, so
 * this calls the C library. One thread may read while any others write.
 */
final class InheritedSocket implements ByteSource {
  private static final int BUFFER_BYTES = 4096;

  private final int descriptor;
  private final byte[] received = new byte[BUFFER_BYTES];
  private int position;
  private int limit;

  InheritedSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  /** The process that made the socket, or 0 if the kernel does not tell. */
  int creatorPid() {
    return Math.max(0, Sockets.getsockopt(descriptor, Sockets.SOL_SOCKET, Sockets.SO_PEERCRED));
  }

  /** Returns false if the other end has gone, or the descriptor is no socket. */
  synchronized boolean write(byte[] bytes) {
    for (int sent = 0; sent < bytes.length; ) {
      int count = Sockets.send(descriptor, bytes, sent, bytes.length - sent, Sockets.MSG_NOSIGNAL);
      if (count < 0) {
        return false;
      }
      sent += count;
    }
    return true;
  }

  @Override
  public int next() {
    if (position == limit) {
      position = 0;
      limit = Math.max(0, Sockets.recv(descriptor, received, 0, BUFFER_BYTES));
    }
    return limit == 0 ? -1 : received[position++] & 0xff;
  }
}

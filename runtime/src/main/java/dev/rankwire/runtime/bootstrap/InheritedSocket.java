package dev.rankwire.runtime.bootstrap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.rankwire.pmi.protocol.ByteSource;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A socket that the launcher left open for this process. Java has no way to adopt a descriptor, so
 * this calls the C library. One thread may read while any others write.
 */
final class InheritedSocket implements ByteSource {
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int BUFFER_BYTES = 4096;

  private final int descriptor;
  private final CFunction receive = new CFunction("recv");
  private final CFunction send = new CFunction("send");
  private final byte[] received = new byte[BUFFER_BYTES];
  private int position;
  private int limit;

  InheritedSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  /** Returns false if the other end has gone, or the descriptor is no socket. */
  synchronized boolean write(byte[] bytes) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_BYTE, bytes).address();
      for (int sent = 0; sent < bytes.length; ) {
        int count = send.call(descriptor, address + sent, bytes.length - sent, MSG_NOSIGNAL);
        if (count < 0) {
          return false;
        }
        sent += count;
      }
    }
    return true;
  }

  @Override
  public int next() {
    if (position == limit) {
      position = 0;
      limit = read();
    }
    return limit == 0 ? -1 : received[position++] & 0xff;
  }

  private int read() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(BUFFER_BYTES);
      int count = Math.max(0, receive.call(descriptor, buffer.address(), BUFFER_BYTES, 0));
      MemorySegment.copy(buffer, JAVA_BYTE, 0, received, 0, count);
      return count;
    }
  }
}

package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.os.Sockets;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.JdkInternals;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Moves long messages straight between arrays and sockets, which no channel can. */
final class ArrayIo {
  /** Linking the calls takes about as long as copying so much. */
  private static final long BYTES_BEFORE_LINKING = 32L << 20;

  private long bytesSeen;

  /** The message as a segment for the other methods, or null if it is to be copied. */
  @Nullable MemorySegment segmentOf(Region message) {
    // Booleans must stay 0 or 1.
    if (message.array() == null || message.element() == Element.BOOLEAN) {
      return null;
    }
    bytesSeen += message.size();
    return bytesSeen > BYTES_BEFORE_LINKING && JdkInternals.areAvailable()
        ? message.arraySegment()
        : null;
  }

  /** Returns how many bytes went. If the socket has broken, reading finds that. */
  static int write(SocketChannel channel, MemorySegment message, long offset, int length) {
    int socket = JdkInternals.descriptorOf(channel);
    return (int) Math.max(0, Sockets.sendNow(socket, message.asSlice(offset, length)));
  }

  /** Returns what a channel does. A broken socket reads as empty once, and then as closed. */
  static int read(SocketChannel channel, MemorySegment message, long offset, int length) {
    long count =
        Sockets.recvNow(JdkInternals.descriptorOf(channel), message.asSlice(offset, length));
    return count == 0 ? -1 : (int) Math.max(0, count);
  }
}

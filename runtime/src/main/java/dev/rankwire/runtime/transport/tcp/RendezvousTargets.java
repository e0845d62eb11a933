package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer.Exposure;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receive buffers that wait for long messages from one link's peer, which names each by a
 * number. Native memory and arrays are filled straight from the socket.
 */
final class RendezvousTargets {
  /** Other buffers are written in multiples of this, as they are by frames. */
  private static final int GRAIN = 64;

  private static final int STAGING_BYTES = 128 * 1024;

  private final class Target implements Exposure {
    final Region region = new Region();
    final byte[] descriptor = new byte[Integer.BYTES];
    @Nullable MemorySegment array;
    long filled;
    boolean open;

    Target(int number) {
      for (int i = 0; i < Integer.BYTES; i++) {
        descriptor[i] = (byte) (number >> (Byte.SIZE * i));
      }
    }

    @Override
    public byte[] descriptor() {
      return descriptor;
    }

    @Override
    public boolean isFilled() {
      return filled == region.size();
    }

    @Override
    public void close() {
      open = false;
      region.clear();
      array = null;
      free.add(this);
      if (current == this) {
        current = null;
      }
    }
  }

  private final SocketBuffer incoming;
  private final SocketMemory memory;

  /** By number: as many as there have been open transfers at once. */
  private final List<Target> all = new ArrayList<>(0);

  private final ArrayDeque<Target> free = new ArrayDeque<>(2);

  /** Null inside a piece if its receive has given up, and the rest is dropped. */
  private @Nullable Target current;

  private int pieceLeft;

  RendezvousTargets(SocketBuffer incoming, SocketMemory memory) {
    this.incoming = incoming;
    this.memory = memory;
  }

  /** The number in a descriptor, or -1 if that is malformed. */
  static int numberOf(byte[] descriptor) {
    int number = descriptor.length == Integer.BYTES ? 0 : -1;
    for (int i = 0; i < Math.min(descriptor.length, Integer.BYTES); i++) {
      number |= (descriptor[i] & 0xff) << (Byte.SIZE * i);
    }
    return number;
  }

  Exposure open(Region buffer) {
    if (free.isEmpty()) {
      all.add(new Target(all.size()));
      free.add(all.getLast());
    }
    Target target = free.removeLast();
    target.region.set(buffer);
    target.array = memory.arrays().segmentOf(buffer);
    target.filled = 0;
    target.open = true;
    return target;
  }

  /** Whether a piece may come next. */
  boolean areOpen() {
    return free.size() < all.size();
  }

  boolean isInsidePiece() {
    return pieceLeft > 0;
  }

  /** Takes a piece's header, and returns false if it fits no open target. */
  boolean startPiece(long number, long length) {
    Target target = number >= 0 && number < all.size() ? all.get((int) number) : null;
    if (target == null
        || !target.open
        || length <= 0
        || length > RendezvousWrites.MAX_PIECE_BYTES) {
      return false;
    }
    long room = target.region.size() - target.filled;
    if (length > room || (length < room && length % GRAIN != 0)) {
      return false;
    }
    current = target;
    pieceLeft = (int) length;
    return true;
  }

  /** Inside a piece: reads once, and returns what the channel does. */
  int readFrom(SocketChannel channel) throws IOException {
    if (current != null && current.region.address() != 0) {
      int count =
          channel.read(memory.views().on(current.region.address() + current.filled, pieceLeft));
      advance(Math.max(count, 0));
      return count;
    } else if (current != null && current.array != null) {
      int count = ArrayIo.read(channel, current.array, current.filled, pieceLeft);
      advance(Math.max(count, 0));
      return count;
    }
    incoming.makeRoomFor(STAGING_BYTES);
    return incoming.readFrom(channel, Integer.MAX_VALUE);
  }

  /** Inside a piece: takes its bytes from the buffer. Only a staged target leaves any there. */
  void takeBuffered() {
    int bytes = Math.min(pieceLeft, incoming.size());
    if (current != null) {
      if (bytes < pieceLeft && current.region.address() == 0 && current.array == null) {
        bytes -= bytes % GRAIN;
      }
      current.region.write(current.filled, incoming.address(), bytes);
    }
    incoming.consume(bytes);
    advance(bytes);
  }

  private void advance(int bytes) {
    pieceLeft -= bytes;
    if (current != null) {
      current.filled += bytes;
    }
  }
}

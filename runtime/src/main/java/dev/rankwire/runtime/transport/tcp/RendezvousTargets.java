package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer.Exposure;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the long messages of one link's peer go. A landing is a receive's buffer, which the peer
 * names by a number. Native memory is filled straight from the socket.
 */
final class RendezvousTargets {
  /** Other buffers are written in multiples of this, as they are by frames. */
  private static final int GRAIN = 64;

  private static final int STAGING_BYTES = 128 * 1024;

  private final class Landing implements Exposure {
    final Region target = new Region();
    final byte[] descriptor = new byte[Integer.BYTES];
    long filled;
    boolean open;

    Landing(int number) {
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
      return filled == target.size();
    }

    @Override
    public void close() {
      open = false;
      target.clear();
      free.add(this);
      if (current == this) {
        current = null;
      }
    }
  }

  private final SocketBuffer incoming;
  private final NativeBufferViews window;

  /** By number: as many as there have been open transfers at once. */
  private final List<Landing> all = new ArrayList<>(0);

  private final ArrayDeque<Landing> free = new ArrayDeque<>(2);

  /** Null inside a piece if its receive has given up, and the rest is dropped. */
  private @Nullable Landing current;

  private int pieceLeft;

  RendezvousTargets(SocketBuffer incoming, NativeBufferViews window) {
    this.incoming = incoming;
    this.window = window;
  }

  /** The number in an invitation, or -1 if it is none. */
  static int numberOf(byte[] invitation) {
    int number = invitation.length == Integer.BYTES ? 0 : -1;
    for (int i = 0; i < Math.min(invitation.length, Integer.BYTES); i++) {
      number |= (invitation[i] & 0xff) << (Byte.SIZE * i);
    }
    return number;
  }

  Exposure open(Region target) {
    if (free.isEmpty()) {
      all.add(new Landing(all.size()));
      free.add(all.getLast());
    }
    Landing landing = free.removeLast();
    landing.target.set(target);
    landing.filled = 0;
    landing.open = true;
    return landing;
  }

  /** Whether a piece may come next. */
  boolean areOpen() {
    return free.size() < all.size();
  }

  boolean isInsidePiece() {
    return pieceLeft > 0;
  }

  /** Takes a piece's header, and returns false if it fits no landing. */
  boolean startPiece(long number, long length) {
    Landing landing = number >= 0 && number < all.size() ? all.get((int) number) : null;
    if (landing == null
        || !landing.open
        || length <= 0
        || length > RendezvousWrites.MAX_PIECE_BYTES) {
      return false;
    }
    long room = landing.target.size() - landing.filled;
    if (length > room || (length < room && length % GRAIN != 0)) {
      return false;
    }
    current = landing;
    pieceLeft = (int) length;
    return true;
  }

  /** Inside a piece: reads once, and returns what the channel does. */
  int readFrom(SocketChannel channel) throws IOException {
    if (current != null && current.target.address() != 0) {
      int count = channel.read(window.on(current.target.address() + current.filled, pieceLeft));
      advance(Math.max(count, 0));
      return count;
    }
    incoming.makeRoomFor(STAGING_BYTES);
    return incoming.readFrom(channel, Integer.MAX_VALUE);
  }

  /** Inside a piece: takes its bytes from the buffer. A native landing leaves none there. */
  void takeBuffered() {
    int bytes = Math.min(pieceLeft, incoming.size());
    if (current != null) {
      if (bytes < pieceLeft && current.target.address() == 0) {
        bytes -= bytes % GRAIN;
      }
      current.target.write(current.filled, incoming.address(), bytes);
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

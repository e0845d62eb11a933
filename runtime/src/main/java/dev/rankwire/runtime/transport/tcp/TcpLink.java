package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Traffic;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.socket.Connector;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Frames on one socket, in the machine's byte order.
 *
 * <pre>payload length (8 bytes) | word 0 | word 1 | word 2 | payload</pre>
 */
final class TcpLink implements Link {
  static final int HEADER_BYTES = 32;
  static final int MAX_PAYLOAD = 128 * 1024;

  /** A native payload of this length is written from where it is, which saves a copy. */
  private static final int MIN_IN_PLACE_BYTES = 16 * 1024;

  private static final long WORD_0 = 8;
  private static final long WORD_1 = 16;
  private static final long WORD_2 = 24;

  private final int peer;
  private final Runnable onNeedsAttention;
  private final SocketBuffer outgoing = new SocketBuffer();
  private final SocketBuffer incoming = new SocketBuffer();
  private @Nullable SocketChannel channel;
  private @Nullable String failure;

  /**
   * @param onNeedsAttention run when the link breaks, or is left with bytes to write
   */
  TcpLink(int peer, Runnable onNeedsAttention) {
    this.peer = peer;
    this.onNeedsAttention = onNeedsAttention;
  }

  int peer() {
    return peer;
  }

  void connected(SocketChannel socket) {
    channel = socket;
  }

  @Nullable String failure() {
    return failure;
  }

  @Override
  public Traffic traffic() {
    return Traffic.TCP;
  }

  @Override
  public int maxPayload() {
    return MAX_PAYLOAD;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    if (channel == null || !outgoing.isEmpty()) {
      return false;
    }
    long inPlace = length >= MIN_IN_PLACE_BYTES ? payload.address() : 0;
    long frame = outgoing.append(HEADER_BYTES + (inPlace == 0 ? length : 0));
    NativeMemory.putLong(frame, length);
    NativeMemory.putLong(frame + WORD_0, word0);
    NativeMemory.putLong(frame + WORD_1, word1);
    NativeMemory.putLong(frame + WORD_2, word2);
    if (inPlace == 0) {
      payload.read(offset, frame + HEADER_BYTES, length);
      flush();
    } else {
      int left = length - writeInPlace(channel, inPlace + offset, length);
      payload.read(offset + length - left, outgoing.append(left), left);
    }
    if (!outgoing.isEmpty()) {
      onNeedsAttention.run();
    }
    return true;
  }

  @Override
  public boolean isFlushed() {
    return outgoing.isEmpty();
  }

  /** Writes what the kernel did not take before, and returns whether it took any now. */
  boolean flush() {
    if (channel == null || outgoing.isEmpty()) {
      return false;
    }
    try {
      return outgoing.writeTo(channel) > 0;
    } catch (IOException e) {
      // Frames that the peer sent first may still wait. Reading finds them, and then the break.
      return false;
    }
  }

  /** Reads once, delivers the whole frames, and returns whether any bytes came. */
  boolean receive(FrameSink sink) {
    if (channel == null) {
      return false;
    }
    try {
      int count = incoming.readFrom(channel);
      if (count > 0) {
        deliver(sink);
      } else if (count < 0) {
        fail("it closed its TCP connection");
      }
      return count != 0;
    } catch (IOException e) {
      fail("its TCP connection broke: " + e.getMessage());
      return true;
    }
  }

  void fail(String cause) {
    close();
    if (failure == null) {
      failure = cause;
      onNeedsAttention.run();
    }
  }

  void close() {
    if (channel != null) {
      Connector.discard(channel);
      channel = null;
    }
  }

  /** Writes the header and then the payload, and returns how much of the payload went. */
  private int writeInPlace(SocketChannel socket, long address, int length) {
    try {
      return outgoing.writeTo(socket, address, length);
    } catch (IOException e) {
      return 0; // As in flush, reading finds the break.
    }
  }

  private void deliver(FrameSink sink) {
    while (incoming.size() >= HEADER_BYTES) {
      long frame = incoming.address();
      long length = NativeMemory.getLong(frame);
      if (length < 0 || length > MAX_PAYLOAD) {
        fail("it sent a frame of " + length + " bytes, and the limit is " + MAX_PAYLOAD);
        return;
      }
      int frameBytes = HEADER_BYTES + (int) length;
      if (incoming.size() < frameBytes) {
        incoming.makeRoomFor(frameBytes);
        return;
      }
      incoming.consume(frameBytes);
      sink.onFrame(
          peer,
          NativeMemory.getLong(frame + WORD_0),
          NativeMemory.getLong(frame + WORD_1),
          NativeMemory.getLong(frame + WORD_2),
          frame + HEADER_BYTES,
          (int) length);
    }
    incoming.makeRoomFor(HEADER_BYTES);
  }
}

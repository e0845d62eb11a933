package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.FrameSink;
import dev.rankwire.runtime.transport.Link;
import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Frames on one socket, and between them the pieces of long messages. See {@link TcpHeader}. */
final class TcpLink implements Link, BulkTransfer {
  static final int MAX_PAYLOAD = 128 * 1024;

  /** A native payload of this length is written from where it is, which saves a copy. */
  private static final int MIN_IN_PLACE_BYTES = 16 * 1024;

  /** While a piece may come, reading far beyond a frame would cost the piece a copy. */
  private static final int READ_AHEAD_BYTES = 4096;

  private final int peer;
  private final Consumer<TcpLink> onPendingWork;
  private final SocketBuffer outgoing;
  private final SocketBuffer incoming;
  private final RendezvousWrites writes;
  private final RendezvousTargets targets;
  private final Coalescing coalescing = new Coalescing();
  private @Nullable SocketChannel channel;
  private @Nullable String failure;

  /** The length of the frame that has come in part, header included. */
  private int partialFrameBytes;

  /**
   * @param onPendingWork run when the link breaks, or is left with something to write
   */
  TcpLink(int peer, SocketMemory memory, Consumer<TcpLink> onPendingWork) {
    this.peer = peer;
    this.onPendingWork = onPendingWork;
    outgoing = new SocketBuffer(memory);
    incoming = new SocketBuffer(memory);
    writes = new RendezvousWrites(outgoing);
    targets = new RendezvousTargets(incoming, memory.views());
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
  public TransportCounters traffic() {
    return TransportCounters.TCP;
  }

  @Override
  public int maxPayload() {
    return MAX_PAYLOAD;
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    if (channel == null || !outgoing.isEmpty() || writes.isInsidePiece()) {
      return false;
    }
    long inPlace = length >= MIN_IN_PLACE_BYTES ? payload.address() : 0;
    long frame = outgoing.append(TcpHeader.BYTES + (inPlace == 0 ? length : 0));
    TcpHeader.write(frame, length, word0, word1, word2);
    if (inPlace == 0) {
      payload.read(offset, frame + TcpHeader.BYTES, length);
      write(channel, 0, 0);
    } else {
      int left = length - write(channel, inPlace + offset, length);
      payload.read(offset + length - left, outgoing.append(left), left);
    }
    if (!outgoing.isEmpty()) {
      onPendingWork.accept(this);
    }
    return true;
  }

  @Override
  public boolean expectMore() {
    if (channel == null || !coalescing.extend(channel, System.nanoTime())) {
      return false;
    }
    onPendingWork.accept(this);
    return true;
  }

  @Override
  public boolean isFlushed() {
    return outgoing.isEmpty() && !coalescing.isHolding();
  }

  @Override
  public BulkTransfer bulk() {
    return this;
  }

  @Override
  public Exposure exposeTarget(Region target) {
    return targets.open(target);
  }

  @Override
  public boolean put(byte[] descriptor, Region source, Completion completion) {
    if (channel == null) {
      return false;
    }
    writes.add(RendezvousTargets.numberOf(descriptor), source, completion);
    onPendingWork.accept(this);
    return true;
  }

  boolean hasMoreToWrite() {
    return !isFlushed() || !writes.isEmpty();
  }

  /** For a poll: writes what was held or refused before, and returns whether any went now. */
  boolean writeMore() {
    if (channel == null) {
      return false;
    }
    boolean released = coalescing.release(channel);
    try {
      boolean wrote =
          writes.isEmpty()
              ? !outgoing.isEmpty() && outgoing.writeTo(channel) > 0
              : writes.writeTo(channel);
      return wrote || released;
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
      int count = read(channel);
      if (count > 0) {
        coalescing.interrupt();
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

  /** See {@link Coalescing#acknowledge}. */
  void acknowledge() {
    if (channel != null) {
      coalescing.acknowledge(channel);
    }
  }

  void fail(String cause) {
    close();
    if (failure == null) {
      failure = cause;
      onPendingWork.accept(this);
    }
  }

  void close() {
    if (channel != null) {
      Sockets.closeQuietly(channel);
      channel = null;
      writes.clear();
    }
  }

  /** Once, after its failure has been reported. A rank may outlive any number of remote peers. */
  void freeBuffers() {
    outgoing.free();
    incoming.free();
  }

  /** Writes the buffer and then so much native memory, and returns how much of the latter went. */
  private int write(SocketChannel socket, long address, int length) {
    try {
      if (length > 0) {
        return outgoing.writeTo(socket, address, length);
      }
      outgoing.writeTo(socket);
    } catch (IOException e) {
      // As in writeMore, reading finds the break.
    }
    return 0;
  }

  private int read(SocketChannel socket) throws IOException {
    if (targets.isInsidePiece()) {
      return targets.readFrom(socket);
    }
    int most = targets.areOpen() ? partialFrameBytes + READ_AHEAD_BYTES : Integer.MAX_VALUE;
    return incoming.readFrom(socket, most);
  }

  private void deliver(FrameSink sink) {
    partialFrameBytes = 0;
    while (failure == null && partialFrameBytes == 0) {
      if (targets.isInsidePiece()) {
        targets.takeBuffered();
      }
      if (targets.isInsidePiece() || incoming.size() < TcpHeader.BYTES) {
        break;
      }
      takeHeader(sink, incoming.address());
    }
    incoming.makeRoomFor(Math.max(partialFrameBytes, TcpHeader.BYTES));
  }

  private void takeHeader(FrameSink sink, long header) {
    long length = TcpHeader.length(header);
    long word0 = TcpHeader.word(header, 0);
    long word1 = TcpHeader.word(header, 1);
    if (length == TcpHeader.PIECE) {
      incoming.consume(TcpHeader.BYTES);
      if (!targets.startPiece(word0, word1)) {
        fail("it sent " + word1 + " bytes that no receive has asked for");
      }
    } else if (length < 0 || length > MAX_PAYLOAD) {
      fail("it sent a frame of " + length + " bytes, and the limit is " + MAX_PAYLOAD);
    } else if (incoming.size() < TcpHeader.BYTES + length) {
      partialFrameBytes = TcpHeader.BYTES + (int) length;
    } else {
      incoming.consume(TcpHeader.BYTES + (int) length);
      long word2 = TcpHeader.word(header, 2);
      coalescing.onFrame();
      sink.onFrame(peer, word0, word1, word2, header + TcpHeader.BYTES, (int) length);
    }
  }
}

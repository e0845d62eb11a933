package dev.rankwire.runtime.transport.tcp;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.FlushTimer;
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
  private final FlushTimer timer;

  // Whether the frame that comes next is part of a burst, and whether it is to be held.
  private boolean inBurst;
  private boolean holdsNext;

  /**
   * Whether {@link #outgoing} has frames that wait for later ones. Only then may the timer's thread
   * write it, so only then does it need this object's lock.
   */
  private volatile boolean holding;

  private int heldBytes;
  private @Nullable SocketChannel channel;
  private @Nullable String failure;

  /** The length of the frame that has come in part, header included. */
  private int partialFrameBytes;

  /**
   * @param onPendingWork run when the link breaks, or is left with something to write
   */
  TcpLink(int peer, SocketMemory memory, FlushTimer timer, Consumer<TcpLink> onPendingWork) {
    this.peer = peer;
    this.timer = timer;
    this.onPendingWork = onPendingWork;
    outgoing = new SocketBuffer(memory);
    incoming = new SocketBuffer(memory);
    writes = new RendezvousWrites(outgoing, memory.arrays());
    targets = new RendezvousTargets(incoming, memory);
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
  @CompilationRoot
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    boolean hold = holdsNext;
    holdsNext = false;
    if (holding && (hold || length <= Coalescing.MAX_FRAME_BYTES)) {
      addToHeld(word0, word1, word2, payload, offset, length);
      if (hold) {
        timer.keepRunning();
      } else {
        writeHeld();
      }
      return true;
    } else if (holding) {
      writeHeld();
    }
    if (channel == null || !outgoing.isEmpty() || writes.isInsidePiece()) {
      return false;
    }
    if (hold) {
      addToHeld(word0, word1, word2, payload, offset, length);
      timer.keepRunning();
    } else if (length >= MIN_IN_PLACE_BYTES && payload.address() != 0) {
      TcpHeader.write(outgoing.append(TcpHeader.BYTES), length, word0, word1, word2);
      int left = length - write(channel, payload.address() + offset, length);
      payload.read(offset + length - left, outgoing.append(left), left);
    } else {
      append(word0, word1, word2, payload, offset, length);
      write(channel, 0, 0);
    }
    if (!isFlushed()) {
      onPendingWork.accept(this);
    }
    return true;
  }

  @Override
  public boolean expectMore(long bytes) {
    inBurst = bytes <= Coalescing.MAX_FRAME_BYTES && writes.isEmpty();
    holdsNext = inBurst && coalescing.extend(System.nanoTime(), heldBytes);
    return holdsNext;
  }

  @Override
  public boolean isFlushed() {
    return !holding && outgoing.isEmpty();
  }

  /** For the timer's thread. */
  void writeIfHeld() {
    if (holding) {
      synchronized (this) {
        try {
          if (holding && channel != null && !outgoing.isEmpty()) {
            outgoing.writeWithoutShrinking(channel);
          }
        } catch (IOException e) {
          // As in writeMore, reading finds the break.
        }
      }
    }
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
  @CompilationRoot
  boolean writeMore() {
    if (channel == null) {
      return false;
    }
    boolean released = holding;
    if (released) {
      stopHolding();
      coalescing.endBurst();
    }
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
      onPendingWork.accept(this);
    }
  }

  void close() {
    stopHolding();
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

  private void append(long word0, long word1, long word2, Region payload, long offset, int length) {
    long frame = outgoing.append(TcpHeader.BYTES + length);
    TcpHeader.write(frame, length, word0, word1, word2);
    payload.read(offset, frame + TcpHeader.BYTES, length);
  }

  private synchronized void addToHeld(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    append(word0, word1, word2, payload, offset, length);
    heldBytes += TcpHeader.BYTES + length;
    holding = true;
  }

  private synchronized void stopHolding() {
    holding = false;
    heldBytes = 0;
  }

  private void writeHeld() {
    stopHolding();
    if (channel != null && !outgoing.isEmpty()) {
      write(channel, 0, 0);
    }
  }

  /** Writes the buffer and then so much native memory, and returns how much of the latter went. */
  private int write(SocketChannel socket, long address, int length) {
    try {
      if (length > 0) {
        return outgoing.writeTo(socket, address, length);
      }
      outgoing.writeTo(socket);
      if (inBurst) {
        inBurst = false;
        coalescing.onWritten(System.nanoTime());
      }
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

  @CompilationRoot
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
      sink.onFrame(peer, word0, word1, word2, header + TcpHeader.BYTES, (int) length);
    }
  }
}

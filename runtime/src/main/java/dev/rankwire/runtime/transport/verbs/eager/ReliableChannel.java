package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.SharedLinkState;
import dev.rankwire.runtime.transport.verbs.VerbsLink;
import dev.rankwire.runtime.transport.verbs.connection.PathCheck;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.SendComposer;
import dev.rankwire.runtime.transport.verbs.rail.SendQueue;
import dev.rankwire.runtime.transport.verbs.rendezvous.StagedTransfers;
import dev.rankwire.runtime.transport.verbs.rendezvous.TransferQueue;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Frames over a reliable connection: by send, or by RDMA write once the peer has granted a ring.
 * Both go through one queue pair and share one sequence, which the receiver follows.
 */
public final class ReliableChannel implements EagerChannel {
  /** A peer that has sent this many short frames counts as busy, and is offered a ring. */
  private static final int FRAMES_BEFORE_RING = 16;

  private record Control(int kind, long word0, long word1, long word2) {}

  public final List<Lane> lanes;
  public final TransferQueue transfers;
  public final StagedTransfers pushes;

  private final VerbsLink link;
  private final SharedLinkState board;
  private final SendQueue frameQueue;
  private final SendComposer outbox;
  private final Credits sends;
  private final Credits slots = new Credits(FastPathRing.SLOTS, FastPathRing.SLOTS);

  /** Holds at most one frame for each staging buffer of either end, and one for the ring. */
  private final ArrayDeque<Control> controls = new ArrayDeque<>();

  private int nextSequence;
  private int expectedSequence;
  private int shortFrames;
  private @Nullable FastPathRing outboundRing;
  private int outboundRingKey;
  private @Nullable FastPathRing inboundRing;
  private @Nullable MemoryRegion inboundRingMemory;

  public ReliableChannel(VerbsLink link, SharedLinkState board, List<Lane> lanes, int peerWindow) {
    this.link = link;
    this.board = board;
    this.lanes = lanes;
    this.frameQueue = lanes.getFirst().queue;
    this.outbox = new SendComposer(frameQueue);
    this.sends = new Credits(peerWindow, frameQueue.rail.plan.window());
    this.transfers = new TransferQueue(lanes, board.registry);
    this.pushes = new StagedTransfers(link, this, board.registry);
    for (Lane lane : lanes) {
      lane.queue.reportErrorsTo(cause -> link.fail(cause + ". " + PathCheck.REMEDY));
    }
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    FastPathRing ring =
        length <= FastPathRing.MAX_PAYLOAD && slots.isAvailable() ? outboundRing : null;
    if (ring == null && !sends.isAvailable()) {
      return false;
    }
    int bytes = ring == null ? FrameLayout.PAYLOAD + length : FastPathRing.slotBytes(length);
    long message = outbox.begin(bytes);
    if (message == 0) {
      return false;
    }
    long frame = ring == null ? message : message + FastPathRing.FRAME;
    putHeader(frame, FrameLayout.DATA, length);
    NativeMemory.putInt(frame + FrameLayout.SEQUENCE, nextSequence++);
    FrameLayout.putWords(frame + FrameLayout.WORDS, word0, word1, word2);
    if (length > 0) {
      payload.read(offset, frame + FrameLayout.PAYLOAD, length);
      board.registry.add(Counter.VERBS_COPIED_BYTES, length);
    }
    if (ring == null) {
      sends.spend();
      outbox.send();
    } else {
      slots.spend();
      ring.seal(message, bytes);
      outbox.write(ring.slot(), outboundRingKey);
      ring.advance();
      board.registry.add(Counter.VERBS_FAST_PATH_FRAMES, 1);
    }
    return true;
  }

  /** Sends a frame that needs no credit, now or as soon as there is room. */
  public void sendControl(int kind, long word0, long word1, long word2) {
    if (!controls.isEmpty() || !trySendControl(kind, word0, word1, word2)) {
      controls.add(new Control(kind, word0, word1, word2));
      link.activate();
    }
  }

  /** Takes a frame that came by send. */
  public void onFrame(long frame, int bytes) {
    if (bytes != FrameLayout.PAYLOAD + FrameLayout.length(frame)) {
      link.fail("a frame has the wrong length");
      return;
    }
    takeCredits(frame);
    long words = frame + FrameLayout.WORDS;
    switch (FrameLayout.kind(frame)) {
      case FrameLayout.DATA -> onData(frame);
      case FrameLayout.CREDIT -> {}
      case FrameLayout.RING -> {
        outboundRing = new FastPathRing(FrameLayout.word(words, 0));
        outboundRingKey = (int) FrameLayout.word(words, 1);
      }
      case FrameLayout.PIECE -> pushes.onPiece(words);
      case FrameLayout.PIECE_TAKEN -> pushes.onPieceTaken(words);
      default -> link.fail("a frame is of an unknown kind");
    }
  }

  @Override
  public boolean isFlushed() {
    return true;
  }

  @Override
  public boolean progress() {
    boolean worked = pollRing();
    for (Control next = controls.peek();
        next != null && trySendControl(next.kind, next.word0, next.word1, next.word2);
        next = controls.peek()) {
      controls.remove();
      worked = true;
    }
    worked |= transfers.progress();
    worked |= pushes.progress();
    if (owesCredit()) {
      worked |= trySendControl(FrameLayout.CREDIT, 0, 0, 0);
    }
    return worked;
  }

  @Override
  public boolean isIdle() {
    return inboundRing == null
        && controls.isEmpty()
        && !owesCredit()
        && transfers.isIdle()
        && pushes.isIdle();
  }

  @Override
  public boolean uses(Rail rail) {
    return lanes.stream().anyMatch(lane -> lane.rail == rail);
  }

  @Override
  public boolean settle() {
    if (frameQueue.endsUnsignalled()) {
      outbox.signalAll();
      trySendControl(FrameLayout.CREDIT, 0, 0, 0);
    }
    return frameQueue.isEmpty();
  }

  @Override
  public void halt() {
    lanes.forEach(lane -> lane.queue.halt());
  }

  @Override
  public void deliverRemaining() {
    pollRing();
  }

  @Override
  public void close() {
    lanes.forEach(Lane::close);
    transfers.close();
    pushes.close();
    if (inboundRingMemory != null) {
      inboundRingMemory.close();
    }
  }

  private void onData(long frame) {
    // A send completes only after the writes before it on its queue pair have been placed.
    int sequence = NativeMemory.getInt(frame + FrameLayout.SEQUENCE);
    if (sequence != expectedSequence) {
      pollRing();
    }
    if (sequence != expectedSequence) {
      link.fail("frame " + sequence + " arrived in place of frame " + expectedSequence);
      return;
    }
    sends.onTaken();
    if (sends.isOverdue()) {
      link.activate();
    }
    if (shortFrames < FRAMES_BEFORE_RING
        && FrameLayout.length(frame) <= FastPathRing.MAX_PAYLOAD
        && ++shortFrames == FRAMES_BEFORE_RING) {
      offerRing();
    }
    deliver(frame);
  }

  /** Takes at most one lap, which is all that the peer can have written before a send. */
  private boolean pollRing() {
    FastPathRing ring = inboundRing;
    if (ring == null) {
      return false;
    }
    for (int taken = 0; taken < FastPathRing.SLOTS; taken++) {
      long frame = ring.peek(expectedSequence);
      if (frame == 0) {
        return taken > 0;
      }
      ring.advance();
      takeCredits(frame);
      try {
        deliver(frame);
      } finally {
        // Not earlier: a reply from inside the sink would let the peer overwrite the slot.
        slots.onTaken();
      }
    }
    return true;
  }

  private void deliver(long frame) {
    expectedSequence++;
    board.deliver(link.peer, frame + FrameLayout.WORDS, FrameLayout.length(frame));
  }

  private void offerRing() {
    MemoryRegion memory = board.tryAllocateRing(frameQueue.rail);
    if (memory != null) {
      inboundRingMemory = memory;
      inboundRing = new FastPathRing(memory.address());
      link.activate();
      sendControl(FrameLayout.RING, memory.address(), memory.remoteKey(), 0);
    }
  }

  private boolean trySendControl(int kind, long word0, long word1, long word2) {
    long frame = outbox.begin(FrameLayout.PAYLOAD);
    if (frame == 0) {
      return false;
    }
    putHeader(frame, kind, 0);
    FrameLayout.putWords(frame + FrameLayout.WORDS, word0, word1, word2);
    outbox.send();
    return true;
  }

  private void putHeader(long frame, int kind, int length) {
    NativeMemory.putInt(frame + FrameLayout.SOURCE, link.source);
    NativeMemory.putInt(frame + FrameLayout.KIND_AND_LENGTH, kind << 16 | length);
    NativeMemory.putInt(frame + FrameLayout.CREDITS, sends.announce() << 16 | slots.announce());
  }

  private void takeCredits(long frame) {
    int credits = NativeMemory.getInt(frame + FrameLayout.CREDITS);
    sends.onAnnounced(credits >>> 16);
    slots.onAnnounced(credits & 0xffff);
  }

  private boolean owesCredit() {
    return sends.isOverdue() || slots.isOverdue();
  }
}

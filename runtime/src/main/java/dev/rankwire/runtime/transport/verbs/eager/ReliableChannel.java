package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.connection.PathCheck;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.SendComposer;
import dev.rankwire.runtime.transport.verbs.rail.SendQueue;
import dev.rankwire.runtime.transport.verbs.rendezvous.RendezvousQueues;
import dev.rankwire.runtime.transport.verbs.rendezvous.StagedTransfers;
import dev.rankwire.runtime.transport.verbs.rendezvous.TransferQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Frames over a reliable connection: by send, or by RDMA write once the peer has granted a ring.
 * Both go through one queue pair and share one sequence, which the receiver follows.
 */
public final class ReliableChannel implements EagerChannel {
  /** A peer that has sent this many short frames counts as busy, and is offered a ring. */
  private static final int FRAMES_BEFORE_RING = 16;

  private final List<Lane> lanes;
  private final TransferQueue transfers;
  private final StagedTransfers staged;

  private final LinkControl link;
  private final EagerResources resources;
  private final Lane frameLane;
  private final SendQueue frameQueue;
  private final SendComposer composer;
  private final Credits sendCredits;
  private final Credits ringCredits = new Credits(FastPathRing.SLOTS, FastPathRing.SLOTS);

  /** Holds at most one frame for each staging buffer of either end, and one for the ring. */
  private final ControlFrames controls = new ControlFrames();

  private int nextSequence;
  private int expectedSequence;
  private int shortFrames;
  private @Nullable FastPathRing outboundRing;
  private int outboundRingKey;
  private @Nullable FastPathRing inboundRing;
  private @Nullable MemoryRegion inboundRingMemory;

  public ReliableChannel(
      LinkControl link, EagerResources resources, RendezvousQueues queues, int peerWindow) {
    this.link = link;
    this.resources = resources;
    this.lanes = queues.lanes();
    this.frameLane = lanes.getFirst();
    this.frameQueue = frameLane.queue;
    this.composer = new SendComposer(frameQueue);
    this.sendCredits = new Credits(peerWindow, frameLane.shape.window());
    this.transfers = queues.transfers();
    this.staged = queues.staged();
    for (Lane lane : lanes) {
      lane.queue.reportErrorsTo(cause -> link.fail(cause + ". " + PathCheck.REMEDY));
    }
  }

  @Override
  public boolean trySend(
      long word0, long word1, long word2, Region payload, long offset, int length) {
    // A write to the ring may overtake relaxed writes, but a send's completion cannot. Later frames
    // wait for that send by their sequence.
    boolean mayWrite = length <= FastPathRing.MAX_PAYLOAD && !frameLane.wroteRelaxed;
    FastPathRing ring = mayWrite && ringCredits.isAvailable() ? outboundRing : null;
    int bytes = ring == null ? FrameLayout.PAYLOAD + length : FastPathRing.slotBytes(length);
    long message = ring != null || sendCredits.isAvailable() ? composer.begin(bytes) : 0;
    if (message == 0) {
      frameQueue.rail.doorbell.endBurst();
      return false;
    }
    long frame = ring == null ? message : message + FastPathRing.FRAME;
    putHeader(frame, FrameLayout.DATA, length);
    NativeMemory.putInt(frame + FrameLayout.SEQUENCE, nextSequence++);
    FrameLayout.putWords(frame + FrameLayout.WORDS, word0, word1, word2);
    if (length > 0) {
      payload.read(offset, frame + FrameLayout.PAYLOAD, length);
      resources.registry.add(Counter.VERBS_COPIED_BYTES, length);
    }
    if (ring == null) {
      sendCredits.spend();
      frameLane.wroteRelaxed = false;
      composer.send();
    } else {
      ringCredits.spend();
      ring.seal(message, bytes);
      composer.write(ring.slot(), outboundRingKey);
      ring.advance();
      resources.registry.add(Counter.VERBS_FAST_PATH_FRAMES, 1);
    }
    return true;
  }

  /** Sends a frame that needs no credit, now or as soon as there is room. */
  public void sendControl(int kind, long word0, long word1, long word2) {
    if (!controls.isEmpty() || !trySendControl(kind, word0, word1, word2)) {
      controls.add(kind, word0, word1, word2);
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
      case FrameLayout.PIECE_READY -> staged.onPieceReady(words);
      case FrameLayout.PIECE_READ -> staged.onPieceRead(words);
      default -> link.fail("a frame is of an unknown kind");
    }
  }

  @Override
  public boolean expectMore() {
    return frameQueue.expectMore();
  }

  @Override
  public boolean isFlushed() {
    return frameQueue.isFlushed();
  }

  @Override
  public boolean progress() {
    boolean worked = pollRing();
    while (!controls.isEmpty()
        && trySendControl(
            controls.firstKind(),
            controls.firstWord(0),
            controls.firstWord(1),
            controls.firstWord(2))) {
      controls.removeFirst();
      worked = true;
    }
    worked |= transfers.progress();
    worked |= staged.progress();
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
        && staged.isIdle();
  }

  @Override
  public boolean uses(Rail rail) {
    return lanes.stream().anyMatch(lane -> lane.rail == rail);
  }

  @Override
  public boolean drain() {
    if (frameQueue.endsUnsignalled()) {
      composer.signalAll();
      trySendControl(FrameLayout.CREDIT, 0, 0, 0);
    }
    return frameQueue.isEmpty();
  }

  @Override
  public void halt() {
    lanes.forEach(lane -> lane.queue.halt());
  }

  @Override
  public boolean mayHoldSharedReceive() {
    return frameLane.mayHoldSharedReceive();
  }

  @Override
  public void deliverRemaining() {
    pollRing();
  }

  @Override
  public void close() {
    lanes.forEach(Lane::close);
    transfers.close();
    staged.close();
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
    sendCredits.onBufferFreed();
    if (sendCredits.isOverdue()) {
      link.activate();
    }
    if (shortFrames < FRAMES_BEFORE_RING
        && FrameLayout.length(frame) <= FastPathRing.MAX_PAYLOAD
        && ++shortFrames == FRAMES_BEFORE_RING) {
      offerRing();
    }
    deliver(frame);
  }

  /** Takes at most one whole ring, which is all that the peer can have written before a send. */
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
        ringCredits.onBufferFreed();
      }
    }
    return true;
  }

  private void deliver(long frame) {
    expectedSequence++;
    frameQueue.rail.doorbell.endBurst();
    resources.deliver(link.peer(), frame + FrameLayout.WORDS, FrameLayout.length(frame));
  }

  private void offerRing() {
    MemoryRegion memory = resources.tryAllocateRing(frameQueue.rail);
    if (memory != null) {
      inboundRingMemory = memory;
      inboundRing = new FastPathRing(memory.address());
      link.activate();
      sendControl(FrameLayout.RING, memory.address(), memory.remoteKey(), 0);
    }
  }

  private boolean trySendControl(int kind, long word0, long word1, long word2) {
    long frame = composer.begin(FrameLayout.PAYLOAD);
    if (frame == 0) {
      return false;
    }
    putHeader(frame, kind, 0);
    FrameLayout.putWords(frame + FrameLayout.WORDS, word0, word1, word2);
    composer.send();
    return true;
  }

  private void putHeader(long frame, int kind, int length) {
    NativeMemory.putInt(frame + FrameLayout.SOURCE, link.source());
    NativeMemory.putInt(frame + FrameLayout.KIND_AND_LENGTH, kind << 16 | length);
    NativeMemory.putInt(
        frame + FrameLayout.CREDITS, sendCredits.announce() << 16 | ringCredits.announce());
  }

  private void takeCredits(long frame) {
    int credits = NativeMemory.getInt(frame + FrameLayout.CREDITS);
    sendCredits.onAnnounced(credits >>> 16);
    ringCredits.onAnnounced(credits & 0xffff);
  }

  private boolean owesCredit() {
    return sendCredits.isOverdue() || ringCredits.isOverdue();
  }
}

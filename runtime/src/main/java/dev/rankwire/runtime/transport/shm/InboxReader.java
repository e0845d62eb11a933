package dev.rankwire.runtime.transport.shm;

import dev.rankwire.os.Futex;
import dev.rankwire.os.Memory;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.FrameSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a rank's own inbox. It polls the rings of the senders that have sent lately,
 * in turn, and one word for all the others, which ring a doorbell.
 */
final class InboxReader {
  /** Polling so many rings costs less than a doorbell now and then. */
  static final int RINGS_ALWAYS_POLLED = 8;

  private static final int MAX_FRAMES_PER_POLL = 32;

  private final long inbox;
  private final InboxLayout layout;
  private final int[] peerBySlot;
  private final FrameSink sink;

  /** Null until a sender has first rung. */
  private final @Nullable RingReader[] bySlot;

  /** A poll looks at the first {@link #count} of these, starting at {@link #turn}. */
  private final RingReader[] polled;

  private int count;
  private int turn;
  private int swept;

  InboxReader(long inbox, InboxLayout layout, int[] peerBySlot, FrameSink sink) {
    this.inbox = inbox;
    this.layout = layout;
    this.peerBySlot = peerBySlot;
    this.sink = sink;
    bySlot = new RingReader[layout.senders()];
    polled = new RingReader[layout.senders()];
  }

  /**
   * Delivers one sender's next frame, if there is any, and further short ones while the sink wants
   * them. Stopping there lets the program post its next receive first, which saves a copy.
   */
  @CompilationRoot
  boolean poll() {
    if (isRung()) {
      answerDoorbells();
    }
    for (int left = count; left > 0; left--) {
      RingReader ring = polled[turn];
      turn = turn + 1 == count ? 0 : turn + 1;
      if (ring.hasFrame()) {
        int frames = MAX_FRAMES_PER_POLL;
        while (ring.deliver(sink) && --frames > 0 && sink.wantsMore() && ring.hasFrame()) {}
        return true;
      }
    }
    return false;
  }

  /** Spins on the inbox alone for a few nanoseconds, and returns whether a poll may have work. */
  boolean expectFrame(int looks) {
    for (int left = count == 0 ? 0 : looks; left > 0; left--) {
      if (polled[turn].hasFrame()) {
        return true;
      }
      turn = turn + 1 == count ? 0 : turn + 1;
    }
    return isRung();
  }

  /**
   * For a rank that has been idle a while: stops polling quiet rings. That takes two calls, so that
   * a frame whose sender saw POLLED just before it was cleared is still found. In case that frame
   * took longer still, each call also looks at one other ring.
   */
  void retireQuietRings() {
    for (int i = count - 1; i >= 0 && count > RINGS_ALWAYS_POLLED; i--) {
      RingReader ring = polled[i];
      if (ring.checkIfQuiet()) {
        if (!ring.isPolled()) {
          drop(i);
        }
        ring.setPolled(false);
      }
    }
    swept = (swept + 1) % bySlot.length;
    RingReader other = bySlot[swept];
    if (other != null && other.hasFrame()) {
      startPolling(other);
    }
  }

  /** Forgets a sender that has ended, and empties its ring for the next with that slot. */
  void release(int slot) {
    RingReader ring = bySlot[slot];
    if (ring != null && ring.listed) {
      drop(Arrays.asList(polled).indexOf(ring));
    }
    bySlot[slot] = null;
    long start = inbox + layout.ringOffset(slot);
    if (Memory.madvise(start, layout.ringBytes(), Memory.MADV_REMOVE) < 0) {
      NativeMemory.ALL.asSlice(start, layout.dataOffset()).fill((byte) 0);
    }
  }

  void await(long nanos) {
    for (int i = 0; i < count; i++) {
      polled[i].setPolled(false);
    }
    // A volatile store is a full fence: a frame published before it is seen below.
    NativeMemory.putIntVolatile(inbox + InboxLayout.SLEEPING, 1);
    if (!hasFrame()) {
      Futex.await(inbox + InboxLayout.RUNG, 0, nanos, inbox + InboxLayout.TIMEOUT);
    }
    NativeMemory.putIntVolatile(inbox + InboxLayout.SLEEPING, 0);
  }

  /** How many rings a poll looks at. */
  int polledRings() {
    return count;
  }

  private boolean hasFrame() {
    for (int i = 0; i < count; i++) {
      if (polled[i].hasFrame()) {
        return true;
      }
    }
    return false;
  }

  private boolean isRung() {
    return NativeMemory.getIntAcquire(inbox + InboxLayout.RUNG) != 0;
  }

  @CompilationRoot
  private void answerDoorbells() {
    // First, and with a full fence: a sender whose bit is missed below sets RUNG afterwards.
    NativeMemory.putIntVolatile(inbox + InboxLayout.RUNG, 0);
    for (int first = 0; first < bySlot.length; first += Long.SIZE) {
      long word = inbox + InboxLayout.doorbellOffset(first);
      long bits;
      do {
        bits = NativeMemory.getLongAcquire(word);
      } while (bits != 0 && !NativeMemory.compareAndSetLong(word, bits, 0));
      for (; bits != 0; bits &= bits - 1) {
        startPolling(ringOf(first + Long.numberOfTrailingZeros(bits)));
      }
    }
  }

  private RingReader ringOf(int slot) {
    RingReader ring = bySlot[slot];
    if (ring == null) {
      ring = new RingReader(inbox, layout, slot, peerBySlot[slot]);
      bySlot[slot] = ring;
    }
    return ring;
  }

  private void startPolling(RingReader ring) {
    ring.setPolled(true);
    if (!ring.listed) {
      ring.listed = true;
      polled[count++] = ring;
    }
  }

  private void drop(int index) {
    polled[index].listed = false;
    polled[index] = polled[--count];
    turn = 0;
  }
}

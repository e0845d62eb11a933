package dev.rankwire.runtime.transport.verbs.eager;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.rail.FrameLayout;
import java.lang.invoke.VarHandle;

/**
 * The fast path: slots that one peer fills by RDMA write and this rank polls, so that a short frame
 * costs the receiver no work request and no completion.
 *
 * <pre>
 * slot:  0 checksum   8 frame, padded to whole words
 * </pre>
 *
 * A device may place the bytes of one write in any order, so no flag can tell that a slot is
 * complete. A checksum over the frame and its position in the stream can: it matches only once
 * every byte that differs from the slot's old content has arrived.
 */
public final class FastPathRing {
  public static final int SLOTS = 32;
  static final int MAX_PAYLOAD = 1024;
  static final int FRAME = Long.BYTES;
  static final int SLOT_BYTES = MAX_PAYLOAD + 64;
  static final int BYTES = SLOTS * SLOT_BYTES;

  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;
  private static final long MIXER = 0xd6e8feb86659fd93L;

  private final long address;
  private long position;

  /** Either end's view of a ring at {@code address} in the receiver's memory. */
  FastPathRing(long address) {
    this.address = address;
  }

  static int slotBytes(int payloadLength) {
    return (FRAME + FrameLayout.PAYLOAD + payloadLength + 7) & ~7;
  }

  /** The slot that is next to be written or read. */
  long slot() {
    return address + (position & (SLOTS - 1)) * SLOT_BYTES;
  }

  void advance() {
    position++;
  }

  /** Writes the checksum into the sender's local copy of the next slot. */
  void seal(long image, int bytes) {
    NativeMemory.putLong(image, checksum(image, bytes));
  }

  /** The frame in the next slot, or 0 unless it is whole and has this sequence number. */
  long peek(int sequence) {
    long slot = slot();
    long frame = slot + FRAME;
    // Acquire, so that each poll reads memory again.
    if (NativeMemory.getIntAcquire(frame + FrameLayout.SEQUENCE) != sequence) {
      return 0;
    }
    int length = FrameLayout.length(frame);
    if (length > MAX_PAYLOAD || NativeMemory.getLong(slot) != checksum(slot, slotBytes(length))) {
      return 0;
    }
    // The caller's reads must not be older than the ones that were checked.
    VarHandle.acquireFence();
    return frame;
  }

  /** Each word is mixed on its own, by a bijection, so the multiplications overlap. */
  private long checksum(long slot, int bytes) {
    long salt = (position + 1) * MIXER;
    long sum = 0;
    for (int offset = FRAME; offset < bytes; offset += Long.BYTES) {
      salt += GOLDEN_RATIO;
      long word = NativeMemory.getLong(slot + offset) ^ salt;
      word = (word ^ word >>> 32) * MIXER;
      word = (word ^ word >>> 32) * MIXER;
      sum += word ^ word >>> 32;
    }
    return sum;
  }
}

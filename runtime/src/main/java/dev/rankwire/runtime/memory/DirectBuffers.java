package dev.rankwire.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Direct buffers for a program's messages, placed where copies are fastest. */
public final class DirectBuffers {
  private static final int LINE_BYTES = 64;
  private static final int PAGE_BYTES = 4096;

  /** Mixed with its address, this is the first word of a buffer that begins with padding. */
  private static final long PADDED = 0x5061_6464_696E_6721L;

  private DirectBuffers() {}

  /** Starts on a cache line, a page or a huge page, as its length makes worth while. */
  public static ByteBuffer allocate(int capacity) {
    if (capacity >= 2 * HugePages.PAGE_BYTES) {
      ByteBuffer huge = HugePages.OF_PROCESS.allocate(capacity);
      if (huge != null) {
        return huge;
      }
    }
    int alignment = capacity < 16 * PAGE_BYTES ? LINE_BYTES : PAGE_BYTES;
    if (capacity < LINE_BYTES || capacity > Integer.MAX_VALUE - alignment) {
      return ByteBuffer.allocateDirect(capacity);
    }
    return aligned(ByteBuffer.allocateDirect(capacity + alignment), alignment, capacity);
  }

  /**
   * The aligned part of a new buffer, whose position keeps where that starts. Direct memory is
   * aligned for a long, so the padding has room for one.
   */
  static ByteBuffer aligned(ByteBuffer padded, int alignment, int capacity) {
    int start = alignment - padded.alignmentOffset(0, alignment);
    return padded.putLong(0, PADDED ^ addressOf(padded)).position(start).slice(start, capacity);
  }

  /** The buffer or segment that a {@link Region#owner} is a slice or view of, or else itself. */
  public static Object backingOf(Object owner) {
    if (!(owner instanceof Buffer direct)) {
      return owner;
    }
    MemorySegment segment = JdkInternals.segmentOf(direct);
    if (segment != null) {
      return segment;
    }
    return JdkInternals.attachmentOf(direct) instanceof ByteBuffer backing ? backing : owner;
  }

  /** The first address of the buffer or segment that a direct buffer is a part of. */
  static long startOfBacking(Buffer direct) {
    MemorySegment segment = JdkInternals.segmentOf(direct);
    if (segment != null) {
      return segment.address();
    }
    if (!(JdkInternals.attachmentOf(direct) instanceof ByteBuffer backing)) {
      return addressOf(direct);
    }
    long start = addressOf(backing);
    boolean padded = backing.limit() >= Long.BYTES && backing.getLong(0) == (PADDED ^ start);
    return padded ? start + backing.position() : start;
  }

  private static long addressOf(Buffer direct) {
    return Region.of(direct).origin();
  }
}

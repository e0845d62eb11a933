package dev.rankwire.runtime.memory;

import dev.rankwire.runtime.jit.CompilationRoot;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array, NIO buffer or memory segment, seen as a stream of packed bytes. A region keeps its
 * buffer alive. It is mutable so that it can be reused: whoever keeps one beyond a call copies it
 * with {@link #set}.
 *
 * <p>Copies do not check their ranges. The public API checks each buffer once, and the layers below
 * stay within {@link #size}. Nor do they check lifetimes: see {@link ArenaHolds}.
 *
 * <p>Every message sets and clears several regions, and each store of a reference costs a garbage
 * collector's write barrier. So the common region is one reference and three numbers.
 */
@SuppressWarnings({
  "ReachabilityFenceUsage", // A copy that throws has stopped using the buffer.
  "EnumOrdinal" // Plain tables, because every call looks here.
})
public final class Region {
  private static final int STAGING_BYTES = 16 * 1024;
  private static final Element[] ELEMENTS = Element.values();

  // The traits. The lowest bits are the element's ordinal.
  private static final int ELEMENT = 7;
  private static final int READ_ONLY = 1 << 3;
  private static final int HEAP = 1 << 4;
  private static final int SCOPED = 1 << 5;
  private static final int LAID_OUT = 1 << 6;

  /** Only segments may copy it. Booleans are such, because they must stay 0 or 1. */
  private static final int CHECKED = 1 << 7;

  private static final int SINK = 1 << 8;

  /** The stream is not one run of memory. */
  private static final int INDIRECT = LAID_OUT | SINK;

  private static final int ORDER_SHIFT = 9;
  private static final int ORDER = ((1 << ValueOrder.BITS) - 1) << ORDER_SHIFT;

  /** It came from a {@link Pointer}. */
  private static final int UNBOUNDED = 1 << (ORDER_SHIFT + ValueOrder.BITS);

  private static final int PLAIN = Unchecked.ALLOWED ? 0 : CHECKED;

  /**
   * An array, a direct buffer, a segment or a sink. It is null for memory that nothing here keeps.
   */
  private @Nullable Object buffer;

  /**
   * What displacements count from: an address, or an offset into the heap buffer. Unless that is
   * {@link #CHECKED}, the offset counts from the array's header.
   */
  private long origin;

  private long size;
  private int traits = PLAIN;

  /** Present when {@link #SCOPED}. */
  private MemorySegment.@Nullable Scope scope;

  /** Present when {@link #LAID_OUT}. */
  private @Nullable Layout layout;

  /** Where this view starts in its layout's stream. */
  private long streamStart;

  /** A new region over the whole of {@code buffer}. */
  public static Region of(Object buffer) {
    return new Region().wrap(buffer);
  }

  /**
   * Views the whole of an array, NIO buffer or segment. A NIO buffer counts from index 0 to its
   * capacity, whatever its position and limit.
   */
  public Region wrap(@Nullable Object given) {
    BufferKinds.wrap(this, given);
    return this;
  }

  /** Views native memory whose lifetime the caller is responsible for. */
  public Region wrapNative(long address, long bytes) {
    view(null, address, bytes, PLAIN);
    return this;
  }

  /** Becomes a stream that can only be written, and hands what is written to the sink. */
  public Region wrapSink(Sink sink, long bytes) {
    view(sink, 0, bytes, SINK);
    return this;
  }

  /** Becomes empty, and lets go of the buffer. */
  public Region clear() {
    return wrapNative(0, 0);
  }

  /** Becomes the same view as {@code other}. */
  public Region set(Region other) {
    if (((traits | other.traits) & (SCOPED | LAID_OUT)) != 0) {
      scope = other.scope;
      layout = other.layout;
      streamStart = other.streamStart;
    }
    buffer = other.buffer;
    origin = other.origin;
    size = other.size;
    traits = other.traits;
    return this;
  }

  /** Narrows the view to a range of its stream. */
  public Region slice(long offset, long bytes) {
    if (has(LAID_OUT)) {
      streamStart += offset;
    } else {
      origin += offset;
    }
    size = bytes;
    return this;
  }

  /**
   * Moves the origin by {@code displacement} bytes of the buffer, and views {@code bytes} packed
   * bytes from there: one run if {@code plan} is null.
   */
  public Region select(long displacement, @Nullable Layout plan, long bytes) {
    origin += displacement;
    size = bytes;
    if (plan != null || has(LAID_OUT)) {
      layout = plan;
      streamStart = 0;
      traits = plan == null ? traits & ~LAID_OUT : traits | LAID_OUT;
    }
    return this;
  }

  /** The length of the stream in bytes. */
  public long size() {
    return size;
  }

  /** What the buffer holds: {@code BYTE} for a segment. */
  public Element element() {
    return ELEMENTS[traits & ELEMENT];
  }

  /** {@code NATIVE}, unless {@link #inOrder} said otherwise. */
  public ValueOrder order() {
    return ValueOrder.of(traits >> ORDER_SHIFT);
  }

  /** Says what order its values have. No copy converts them. */
  public Region inOrder(ValueOrder order) {
    traits = (traits & ~ORDER) | order.code() << ORDER_SHIFT;
    return this;
  }

  /** The sink that it was given by {@link #wrapSink}, or null. */
  public @Nullable Sink sink() {
    return has(SINK) ? (Sink) buffer : null;
  }

  /** Whether data may lie anywhere around its origin, whatever its size. */
  public boolean isUnbounded() {
    return has(UNBOUNDED);
  }

  public boolean isReadOnly() {
    return has(READ_ONLY);
  }

  /** The address of the stream if it is one run of native memory, or else 0. */
  public long address() {
    return !has(HEAP | INDIRECT) ? origin : 0;
  }

  /** The primitive array of which the stream is one run, or else null. */
  public @Nullable Object array() {
    return has(LAID_OUT) || buffer instanceof MemorySegment ? null : heap();
  }

  /** The byte offset of the stream in {@link #array}. */
  public long arrayOffset() {
    return has(CHECKED) ? origin : origin - Unchecked.baseOf(element());
  }

  /** The stream as a segment, if it has an {@link #array} other than of booleans. */
  public MemorySegment arraySegment() {
    return CheckedCopy.segmentOf(Objects.requireNonNull(array())).asSlice(arrayOffset(), size);
  }

  /**
   * For a view of a whole NIO buffer: how much of the array or buffer that it was sliced from lies
   * before it. A segment does not tell what it was sliced from.
   */
  public long bytesBefore() {
    if (buffer instanceof Buffer direct) {
      return origin - DirectBuffers.startOfBacking(direct);
    }
    return array() == null ? 0 : arrayOffset();
  }

  /** The direct buffer or native segment that the program gave, or null for any other memory. */
  public @Nullable Object owner() {
    return has(HEAP | SINK) ? null : buffer;
  }

  /** The lifetime of native memory that came from an arena. It may be null for any other. */
  public MemorySegment.@Nullable Scope scope() {
    return scope;
  }

  /**
   * Whether {@link Unchecked} finds the stream as one run, at {@link #heap} and {@link #origin}.
   */
  public boolean isUnchecked() {
    return !has(CHECKED | INDIRECT);
  }

  /** The array or heap segment, or null for native memory. */
  public @Nullable Object heap() {
    return has(HEAP) ? buffer : null;
  }

  public long origin() {
    return origin;
  }

  /** Copies a range of the stream to native memory. */
  @CompilationRoot
  public void read(long offset, long toAddress, long length) {
    if (!has(INDIRECT)) {
      readRaw(offset, toAddress, length);
    } else if (length > 0) {
      Objects.requireNonNull(layout, "a sink cannot be read")
          .pack(this, streamStart + offset, toAddress, length);
    }
  }

  /** Copies native memory into a range of the stream. */
  @CompilationRoot
  public void write(long offset, long fromAddress, long length) {
    if (!has(INDIRECT)) {
      writeRaw(offset, fromAddress, length);
    } else if (length > 0) {
      if (layout != null) {
        layout.unpack(this, streamStart + offset, fromAddress, length);
      } else {
        Objects.requireNonNull(sink()).accept(origin + offset, fromAddress, length);
      }
    }
  }

  /** For layouts: copies one run, at a displacement from the origin, to native memory. */
  public void readRaw(long displacement, long toAddress, long length) {
    if (has(CHECKED)) {
      CheckedCopy.toNative(heap(), origin + displacement, toAddress, length);
    } else {
      Unchecked.copy(heap(), origin + displacement, null, toAddress, length);
    }
    Reference.reachabilityFence(buffer);
  }

  /** For layouts: copies native memory to one run at a displacement from the origin. */
  public void writeRaw(long displacement, long fromAddress, long length) {
    if (has(CHECKED)) {
      CheckedCopy.fromNative(heap(), origin + displacement, fromAddress, length);
    } else {
      Unchecked.copy(null, fromAddress, heap(), origin + displacement, length);
    }
    Reference.reachabilityFence(buffer);
  }

  /** For layouts: {@link #readRaw} if it is to {@code pack}, and otherwise {@link #writeRaw}. */
  public void copyRaw(boolean pack, long displacement, long address, long length) {
    if (pack) {
      readRaw(displacement, address, length);
    } else {
      writeRaw(displacement, address, length);
    }
  }

  /** Whether {@link Unchecked} may not reach the buffer. */
  boolean needsSegments() {
    return has(CHECKED);
  }

  /** Copies a range of this stream into another region's. */
  public void copyTo(long offset, Region target, long targetOffset, long length) {
    if (isUnchecked() && target.isUnchecked()) {
      Unchecked.copy(heap(), origin + offset, target.heap(), target.origin + targetOffset, length);
    } else if (address() != 0) {
      target.write(targetOffset, origin + offset, length);
    } else if (target.address() != 0) {
      read(offset, target.origin + targetOffset, length);
    } else if (length > 0 && !copyBetweenLikeArrays(offset, target, targetOffset, length)) {
      copyThroughStaging(offset, target, targetOffset, length);
    }
    Reference.reachabilityFence(buffer);
    Reference.reachabilityFence(target.buffer);
  }

  /** The stream in an array of its own. */
  public Region copy() {
    Region copy =
        of(
            size < Integer.MAX_VALUE / 2
                ? new byte[(int) size]
                : new long[Math.toIntExact(Math.ceilDiv(size, Long.BYTES))]);
    copyTo(0, copy, 0, size);
    return copy.slice(0, size).inOrder(order());
  }

  void viewArray(Object array, Element element, int firstIndex, int length) {
    boolean checked = !Unchecked.ALLOWED || element == Element.BOOLEAN;
    view(
        array,
        ((long) firstIndex << element.shift()) + (checked ? 0 : Unchecked.baseOf(element)),
        (long) length << element.shift(),
        element.ordinal() | HEAP | (checked ? CHECKED : 0));
  }

  /** A pointer that is not readable has no size, so that a quick check of a range fails for it. */
  void viewPointer(Pointer pointer) {
    view(null, pointer.address(), pointer.isReadable() ? Long.MAX_VALUE : 0, PLAIN | UNBOUNDED);
  }

  /** Unlike a segment made from the buffer, this allocates nothing. */
  void viewDirect(Buffer direct, Element element) {
    view(
        direct,
        Unchecked.addressOf(direct),
        (long) direct.capacity() << element.shift(),
        element.ordinal() | (direct.isReadOnly() ? READ_ONLY : 0));
    MemorySegment segment = Unchecked.segmentOf(direct);
    if (segment != null) {
      setScope(segment.scope());
    }
  }

  /** {@code given} is the segment itself, or the buffer that it was made from. */
  void viewSegment(MemorySegment segment, Object given, Element element) {
    int kind = element.ordinal() | (segment.isReadOnly() ? READ_ONLY : 0);
    if (segment.isNative()) {
      view(given, segment.address(), segment.byteSize(), kind | PLAIN);
      setScope(segment.scope());
    } else {
      view(segment, 0, segment.byteSize(), kind | HEAP | CHECKED);
    }
  }

  private void view(@Nullable Object memory, long start, long bytes, int kind) {
    if (has(SCOPED | LAID_OUT)) {
      scope = null;
      layout = null;
    }
    buffer = memory;
    origin = start;
    size = bytes;
    traits = kind;
  }

  private void setScope(MemorySegment.Scope lifetime) {
    scope = lifetime;
    traits |= SCOPED;
    if (!lifetime.isAlive()) {
      throw ArenaHolds.closed();
    }
  }

  private boolean has(int anyOf) {
    return (traits & anyOf) != 0;
  }

  private boolean copyBetweenLikeArrays(
      long offset, Region target, long targetOffset, long length) {
    Object source = array();
    Object destination = target.array();
    if (source == null || destination == null || element() != target.element()) {
      return false;
    }
    long from = arrayOffset() + offset;
    long to = target.arrayOffset() + targetOffset;
    if (((from | to | length) & (element().bytes() - 1)) != 0) {
      return false;
    }
    int shift = element().shift();
    System.arraycopy(
        source, (int) (from >> shift), destination, (int) (to >> shift), (int) (length >> shift));
    return true;
  }

  private void copyThroughStaging(long offset, Region target, long targetOffset, long length) {
    try (Arena arena = Arena.ofConfined()) {
      long staging = arena.allocate(Math.min(length, STAGING_BYTES), Long.BYTES).address();
      for (long done = 0; done < length; done += STAGING_BYTES) {
        long piece = Math.min(STAGING_BYTES, length - done);
        read(offset + done, staging, piece);
        target.write(targetOffset + done, staging, piece);
      }
    }
  }
}

package dev.rankwire.runtime.memory;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An array, NIO buffer or memory segment, seen as a stream of packed bytes. A region keeps its
 * buffer alive. It is mutable so that it can be reused: whoever keeps one beyond a call copies it
 * with {@link #set}.
 *
 * <p>Copies do not check their ranges. The public API checks each buffer once, and the layers below
 * stay within {@link #size}.
 */
@SuppressWarnings("ReachabilityFenceUsage") // A copy that throws has stopped using the buffer.
public final class Region {
  private static final int STAGING_BYTES = 16 * 1024;

  /** A primitive array or heap segment, or null for native memory. */
  private @Nullable Object heap;

  /** The byte offset into {@link #heap}, or the native address, that displacements count from. */
  private long origin;

  private long size;
  private @Nullable Layout layout;

  /** Where this view starts in its layout's stream. */
  private long streamStart;

  private @Nullable Object owner;
  private MemorySegment.@Nullable Scope scope;
  private Element element = Element.BYTE;
  private boolean readOnly;

  /** A new region over the whole of {@code buffer}. */
  public static Region of(Object buffer) {
    return new Region().wrap(buffer);
  }

  /**
   * Views the whole of an array, NIO buffer or segment. A NIO buffer counts from index 0 to its
   * capacity, whatever its position and limit.
   */
  public Region wrap(@Nullable Object buffer) {
    clear();
    if (buffer instanceof double[] array) {
      wrapHeap(array, Element.DOUBLE, 0, array.length);
    } else if (buffer instanceof Buffer nio) {
      wrapBuffer(nio);
    } else {
      wrapOther(buffer);
    }
    return this;
  }

  /** Views native memory whose lifetime the caller answers for. */
  public Region wrapNative(long address, long bytes) {
    clear();
    origin = address;
    size = bytes;
    return this;
  }

  /** Becomes empty, and lets go of the buffer. */
  public Region clear() {
    heap = null;
    layout = null;
    owner = null;
    scope = null;
    origin = 0;
    size = 0;
    streamStart = 0;
    readOnly = false;
    return this;
  }

  /** Becomes the same view as {@code other}. */
  public Region set(Region other) {
    heap = other.heap;
    origin = other.origin;
    size = other.size;
    layout = other.layout;
    streamStart = other.streamStart;
    owner = other.owner;
    scope = other.scope;
    element = other.element;
    readOnly = other.readOnly;
    return this;
  }

  /** Narrows the view to a range of its stream. */
  public Region slice(long offset, long bytes) {
    if (layout == null) {
      origin += offset;
    } else {
      streamStart += offset;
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
    layout = plan;
    streamStart = 0;
    size = bytes;
    return this;
  }

  /** The length of the stream in bytes. */
  public long size() {
    return size;
  }

  /** What the buffer holds: {@code BYTE} for a segment. Meaningful once a buffer is wrapped. */
  public Element element() {
    return element;
  }

  public boolean isReadOnly() {
    return readOnly;
  }

  /** The address of the stream if it is one run of live native memory, or else 0. */
  public long address() {
    return heap == null && layout == null && isAlive() ? origin : 0;
  }

  /** The primitive array of which the stream is one run, or else null. */
  public @Nullable Object array() {
    return layout == null && !(heap instanceof MemorySegment) ? heap : null;
  }

  /** The byte offset of the stream in {@link #array}. */
  public long arrayOffset() {
    return origin;
  }

  /** The direct buffer or native segment that the program gave, or null for any other memory. */
  public @Nullable Object owner() {
    return owner;
  }

  /** The lifetime of native memory that came from an arena, or else null. */
  public MemorySegment.@Nullable Scope scope() {
    return scope;
  }

  /** False once the buffer's arena is closed. Copies then do nothing, rather than crash. */
  public boolean isAlive() {
    return scope == null || scope.isAlive();
  }

  /** Copies a range of the stream to native memory. */
  public void read(long offset, long toAddress, long length) {
    if (layout == null) {
      readRaw(offset, toAddress, length);
    } else if (length > 0) {
      layout.pack(this, streamStart + offset, toAddress, length);
    }
  }

  /** Copies native memory into a range of the stream. */
  public void write(long offset, long fromAddress, long length) {
    if (layout == null) {
      writeRaw(offset, fromAddress, length);
    } else if (length > 0) {
      layout.unpack(this, streamStart + offset, fromAddress, length);
    }
  }

  /** For layouts: copies one run, at a displacement from the origin, to native memory. */
  public void readRaw(long displacement, long toAddress, long length) {
    if (heap != null) {
      HeapCopy.toNative(heap, origin + displacement, toAddress, length);
    } else if (isAlive()) {
      NativeMemory.copy(origin + displacement, toAddress, length);
      Reference.reachabilityFence(owner);
    }
  }

  /** For layouts: copies native memory to one run at a displacement from the origin. */
  public void writeRaw(long displacement, long fromAddress, long length) {
    if (heap != null) {
      HeapCopy.fromNative(heap, origin + displacement, fromAddress, length);
    } else if (isAlive()) {
      NativeMemory.copy(fromAddress, origin + displacement, length);
      Reference.reachabilityFence(owner);
    }
  }

  /** For layouts: as {@link #readRaw}, for runs that lie evenly apart at both ends. */
  public void readRuns(
      long displacement, long stride, long to, long toStride, long bytes, int runs) {
    if (heap != null) {
      StridedCopy.toNative(heap, origin + displacement, stride, to, toStride, bytes, runs);
    } else if (isAlive()) {
      StridedCopy.between(origin + displacement, stride, to, toStride, bytes, runs);
      Reference.reachabilityFence(owner);
    }
  }

  /** For layouts: as {@link #writeRaw}, for runs that lie evenly apart at both ends. */
  public void writeRuns(
      long displacement, long stride, long from, long fromStride, long bytes, int runs) {
    if (heap != null) {
      StridedCopy.fromNative(heap, origin + displacement, stride, from, fromStride, bytes, runs);
    } else if (isAlive()) {
      StridedCopy.between(from, fromStride, origin + displacement, stride, bytes, runs);
      Reference.reachabilityFence(owner);
    }
  }

  /** Copies a range of this stream into another region's. */
  public void copyTo(long offset, Region target, long targetOffset, long length) {
    if (length == 0) {
      return;
    }
    long from = address();
    long to = target.address();
    if (from != 0) {
      target.write(targetOffset, from + offset, length);
    } else if (to != 0) {
      read(offset, to + targetOffset, length);
    } else if (!copyBetweenLikeArrays(offset, target, targetOffset, length)) {
      copyThroughStaging(offset, target, targetOffset, length);
    }
    Reference.reachabilityFence(owner);
    Reference.reachabilityFence(target.owner);
  }

  private boolean copyBetweenLikeArrays(
      long offset, Region target, long targetOffset, long length) {
    Object source = array();
    Object sink = target.array();
    long from = origin + offset;
    long to = target.origin + targetOffset;
    if (source == null
        || sink == null
        || element != target.element
        || ((from | to | length) & (element.bytes() - 1)) != 0) {
      return false;
    }
    int shift = element.shift();
    System.arraycopy(
        source, (int) (from >> shift), sink, (int) (to >> shift), (int) (length >> shift));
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

  private void wrapOther(@Nullable Object buffer) {
    if (buffer instanceof byte[] array) {
      wrapHeap(array, Element.BYTE, 0, array.length);
    } else if (buffer instanceof int[] array) {
      wrapHeap(array, Element.INT, 0, array.length);
    } else if (buffer instanceof long[] array) {
      wrapHeap(array, Element.LONG, 0, array.length);
    } else if (buffer instanceof float[] array) {
      wrapHeap(array, Element.FLOAT, 0, array.length);
    } else if (buffer instanceof short[] array) {
      wrapHeap(array, Element.SHORT, 0, array.length);
    } else if (buffer instanceof char[] array) {
      wrapHeap(array, Element.CHAR, 0, array.length);
    } else if (buffer instanceof boolean[] array) {
      wrapHeap(array, Element.BOOLEAN, 0, array.length);
    } else if (buffer instanceof MemorySegment segment) {
      element = Element.BYTE;
      wrapSegment(segment, segment);
    } else {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "the buffer is "
              + (buffer == null ? "null" : "a " + buffer.getClass().getTypeName())
              + "; give a primitive array, a NIO buffer or a MemorySegment");
    }
  }

  private void wrapHeap(Object array, Element kind, int firstIndex, int length) {
    heap = array;
    element = kind;
    origin = (long) firstIndex << kind.shift();
    size = (long) length << kind.shift();
  }

  private void wrapBuffer(Buffer buffer) {
    element = elementOf(buffer);
    if (buffer.hasArray()) {
      wrapHeap(buffer.array(), element, buffer.arrayOffset(), buffer.capacity());
      return;
    }
    boolean whole = buffer.position() == 0 && buffer.limit() == buffer.capacity();
    try {
      wrapSegment(MemorySegment.ofBuffer(whole ? buffer : buffer.duplicate().clear()), buffer);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw new MpiFailure(
          ErrorClass.BUFFER, "the buffer has neither an array nor native memory behind it", e);
    }
  }

  private void wrapSegment(MemorySegment segment, Object given) {
    size = segment.byteSize();
    readOnly = segment.isReadOnly();
    if (!segment.isNative()) {
      heap = segment;
      return;
    }
    origin = segment.address();
    owner = given;
    scope = segment.scope();
    if (!scope.isAlive()) {
      throw new MpiFailure(ErrorClass.BUFFER, "the buffer's arena is closed");
    }
  }

  private static Element elementOf(Buffer buffer) {
    if (buffer instanceof DoubleBuffer) {
      return Element.DOUBLE;
    } else if (buffer instanceof ByteBuffer) {
      return Element.BYTE;
    } else if (buffer instanceof IntBuffer) {
      return Element.INT;
    } else if (buffer instanceof LongBuffer) {
      return Element.LONG;
    } else if (buffer instanceof FloatBuffer) {
      return Element.FLOAT;
    } else if (buffer instanceof ShortBuffer) {
      return Element.SHORT;
    } else if (buffer instanceof CharBuffer) {
      return Element.CHAR;
    }
    throw new MpiFailure(ErrorClass.BUFFER, "unknown kind of buffer: " + buffer.getClass());
  }
}

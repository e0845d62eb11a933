package dev.rankwire.runtime.memory;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.lang.foreign.MemorySegment;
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
 * Tells the kinds of buffer apart. It tests them one by one, the commonest first, because a switch
 * on types is a call that the JIT does not always inline.
 */
final class BufferKinds {
  private BufferKinds() {}

  static void wrap(Region view, @Nullable Object buffer) {
    if (buffer instanceof double[] array) {
      view.viewArray(array, Element.DOUBLE, 0, array.length);
    } else if (buffer instanceof Pointer pointer) {
      view.viewPointer(pointer);
    } else if (buffer instanceof Buffer nio) {
      if (Unchecked.ALLOWED && nio.isDirect()) {
        view.viewDirect(nio, elementOf(nio));
      } else {
        wrapBuffer(view, nio);
      }
    } else {
      wrapOther(view, buffer);
    }
  }

  private static void wrapOther(Region view, @Nullable Object buffer) {
    if (buffer instanceof byte[] array) {
      view.viewArray(array, Element.BYTE, 0, array.length);
    } else if (buffer instanceof int[] array) {
      view.viewArray(array, Element.INT, 0, array.length);
    } else if (buffer instanceof long[] array) {
      view.viewArray(array, Element.LONG, 0, array.length);
    } else if (buffer instanceof float[] array) {
      view.viewArray(array, Element.FLOAT, 0, array.length);
    } else if (buffer instanceof short[] array) {
      view.viewArray(array, Element.SHORT, 0, array.length);
    } else if (buffer instanceof char[] array) {
      view.viewArray(array, Element.CHAR, 0, array.length);
    } else if (buffer instanceof boolean[] array) {
      view.viewArray(array, Element.BOOLEAN, 0, array.length);
    } else if (buffer instanceof ArrayTail tail) {
      wrap(view, tail.array());
      long skipped = (long) tail.start() << view.element().shift();
      view.slice(skipped, view.size() - skipped);
    } else if (buffer instanceof MemorySegment segment) {
      view.viewSegment(segment, segment, Element.BYTE);
    } else {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "the buffer is "
              + (buffer == null ? "null" : "a " + buffer.getClass().getTypeName())
              + "; give a primitive array, a NIO buffer or a MemorySegment");
    }
  }

  private static void wrapBuffer(Region view, Buffer buffer) {
    Element element = elementOf(buffer);
    if (buffer.hasArray()) {
      view.viewArray(buffer.array(), element, buffer.arrayOffset(), buffer.capacity());
      return;
    }
    boolean whole = buffer.position() == 0 && buffer.limit() == buffer.capacity();
    try {
      MemorySegment segment = MemorySegment.ofBuffer(whole ? buffer : buffer.duplicate().clear());
      view.viewSegment(segment, buffer, element);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      throw new MpiFailure(
          ErrorClass.BUFFER, "the buffer has neither an array nor native memory behind it", e);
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

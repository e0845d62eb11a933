package mpi;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The one place where a program's buffer is checked against its datatype and count. */
final class Buffers {
  private Buffers() {}

  /** Makes {@code view} the packed bytes of {@code count} items to be read. */
  @CompilationRoot
  static Region source(Region view, @Nullable Object buffer, long count, Datatype type) {
    TypeMap map = Datatype.committed(type);
    return map.select(whole(view, buffer, map), 0, count);
  }

  /** Makes {@code view} the packed bytes of {@code count} items to be written. */
  static Region target(Region view, @Nullable Object buffer, long count, Datatype type) {
    return writable(source(view, buffer, count, type));
  }

  static Region writable(Region view) {
    if (view.isReadOnly()) {
      throw new MpiFailure(ErrorClass.BUFFER, "the buffer to be written is read-only");
    }
    return view;
  }

  /** Makes {@code view} all of the buffer. Null is a buffer of no bytes. */
  static Region whole(Region view, @Nullable Object buffer, TypeMap map) {
    if (buffer == null) {
      return view.clear();
    }
    Element held = view.wrap(buffer).element();
    if (held != Element.BYTE) {
      if (held != map.element()) {
        checkUntyped(held, map);
      }
      if (buffer instanceof Buffer nio && orderOf(nio) != ByteOrder.nativeOrder()) {
        throw ValueOrder.needsNative("a typed view");
      }
    } else if (isForeign(buffer) && map != Datatype.committed(MPI.PACKED)) {
      // Packed values are in native order, whatever the order of the buffer that holds them.
      view.inOrder(map.dependsOnByteOrder() ? ValueOrder.FOREIGN : ValueOrder.ANY);
    }
    return view;
  }

  /** All of a buffer that comes with no datatype, and may hold values of any. */
  static Region untyped(@Nullable Object buffer) {
    Region all = whole(new Region(), buffer, Datatype.committed(MPI.BYTE));
    return isForeign(buffer) ? all.inOrder(ValueOrder.FOREIGN) : all;
  }

  static long addressOf(@Nullable Object buffer) {
    Region all = new Region().wrap(buffer);
    if (all.heap() != null) {
      throw new MpiFailure(
          ErrorClass.BUFFER,
          "a buffer on the heap moves, so it has no address; use a direct buffer or a native segment");
    }
    return all.address();
  }

  /** Whether it is a {@code ByteBuffer} that is not in native order, as Java makes them. */
  static boolean isForeign(@Nullable Object buffer) {
    return buffer instanceof ByteBuffer bytes && bytes.order() != ByteOrder.nativeOrder();
  }

  /** Whether two arguments are one buffer. NIO buffers are equal when only their contents are. */
  static boolean isSame(@Nullable Object first, @Nullable Object second) {
    return first == second && first != null;
  }

  /** As in Open MPI, any array or buffer can be sent as plain bytes. */
  private static void checkUntyped(Element held, TypeMap map) {
    if (map.size() > 0 && map.basic() != BasicType.BYTE) {
      Element wanted = map.element();
      throw new MpiFailure(
          ErrorClass.TYPE,
          "the buffer holds %s values, but the datatype describes %s"
              .formatted(
                  nameOf(held),
                  wanted == null
                      ? "several kinds, which need a byte[], ByteBuffer or MemorySegment"
                      : nameOf(wanted) + " values"));
    }
  }

  private static String nameOf(Element element) {
    return element.name().toLowerCase(Locale.ROOT);
  }

  private static ByteOrder orderOf(Buffer buffer) {
    if (buffer instanceof DoubleBuffer doubles) {
      return doubles.order();
    } else if (buffer instanceof IntBuffer ints) {
      return ints.order();
    } else if (buffer instanceof LongBuffer longs) {
      return longs.order();
    } else if (buffer instanceof FloatBuffer floats) {
      return floats.order();
    } else if (buffer instanceof ShortBuffer shorts) {
      return shorts.order();
    }
    return ((CharBuffer) buffer).order();
  }

  /**
   * All of a buffer for an accessor of {@code type}, leaving the original's position alone. One in
   * foreign order is refused: it may be a view of native values, as {@code slice()} and {@code
   * wrap} return, or hold values in its own order.
   */
  static ByteBuffer nativeView(ByteBuffer buffer, Datatype type) {
    if (isForeign(buffer) && Datatype.mapOf(type).dependsOnByteOrder()) {
      throw Errhandler.raise(ValueOrder.needsNative("a view of a record or a complex number"));
    }
    return buffer.duplicate().clear().order(ByteOrder.nativeOrder());
  }
}

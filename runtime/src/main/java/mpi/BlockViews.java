package mpi;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.lang.foreign.MemorySegment.Scope;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reusable views of the blocks of one buffer: one for each rank or neighbour of a collective. */
final class BlockViews {
  private final boolean written;
  private Region[] views = {};
  private boolean inUse;
  private @Nullable Scope scope;
  private ValueOrder order = ValueOrder.ANY;

  BlockViews(boolean written) {
    this.written = written;
  }

  /** Blocks of {@code count} items whose starts are {@code stride} items apart. */
  Region[] even(int blocks, @Nullable Object buffer, long count, long stride, Datatype type) {
    prepare(blocks);
    TypeMap map = Datatype.committed(type);
    for (int i = 0; i < blocks; i++) {
      select(i, buffer, map, inBytes(i * stride, map), count);
    }
    return views;
  }

  /** The blocks of a v form, whose displacements count items. */
  @CompilationRoot
  Region[] varying(
      int blocks,
      @Nullable Object buffer,
      @Nullable Object counts,
      @Nullable Object displacements,
      Datatype type) {
    prepare(blocks);
    Object lengths = entries(counts, blocks, "counts");
    Object starts = entries(displacements, blocks, "displacements");
    TypeMap map = Datatype.committed(type);
    for (int i = 0; i < blocks; i++) {
      select(i, buffer, map, inBytes(entry(starts, i), map), entry(lengths, i));
    }
    return views;
  }

  /** The blocks of a w form, whose displacements count bytes. An empty one needs no datatype. */
  Region[] typed(
      int blocks,
      @Nullable Object buffer,
      @Nullable Object counts,
      @Nullable Object displacements,
      Datatype @Nullable [] types) {
    prepare(blocks);
    Object lengths = entries(counts, blocks, "counts");
    Object starts = entries(displacements, blocks, "displacements");
    if (types == null || types.length < blocks) {
      throw tooFew("datatypes", blocks);
    }
    for (int i = 0; i < blocks; i++) {
      select(
          i,
          buffer,
          Datatype.committed(entry(lengths, i) == 0 ? MPI.BYTE : types[i]),
          entry(starts, i),
          entry(lengths, i));
    }
    return views;
  }

  /** The lifetime of the buffer, if it came from an arena and any block has bytes. */
  @Nullable Scope scope() {
    return scope;
  }

  /** The byte order of all the blocks' values. */
  ValueOrder order() {
    return order;
  }

  /** Whether the blocks belong to no arena, and are in native order. */
  boolean isPlain() {
    return scope == null && order == ValueOrder.NATIVE;
  }

  void clear() {
    if (inUse) {
      inUse = false;
      scope = null;
      order = ValueOrder.ANY;
      for (Region view : views) {
        view.clear();
      }
    }
  }

  /** Checks the length of an {@code int[]} or a {@code long[]}. */
  static <A> A entries(@Nullable A array, int needed, String what) {
    if (array == null
        || (array instanceof int[] ints ? ints.length : ((long[]) array).length) < needed) {
      throw tooFew(what, needed);
    }
    return array;
  }

  static long entry(Object entries, int index) {
    return entries instanceof int[] ints ? ints[index] : ((long[]) entries)[index];
  }

  private void prepare(int blocks) {
    inUse = true;
    if (views.length != blocks) {
      views = new Region[blocks];
      Arrays.setAll(views, i -> new Region());
    }
  }

  @CompilationRoot
  private void select(int block, @Nullable Object buffer, TypeMap map, long start, long count) {
    Region view =
        map.select(Buffers.whole(views[block], count == 0 ? null : buffer, map), start, count);
    if (written) {
      Buffers.writable(view);
    }
    if (view.size() > 0) {
      scope = view.scope();
      order = order.and(view.order());
    }
  }

  private static long inBytes(long items, TypeMap map) {
    try {
      return Math.multiplyExact(items, map.extent());
    } catch (ArithmeticException e) {
      throw new MpiFailure(ErrorClass.BUFFER, "item " + items + " lies beyond 2^63 bytes", e);
    }
  }

  private static MpiFailure tooFew(String what, int needed) {
    return new MpiFailure(ErrorClass.ARG, "the array of " + what + " needs " + needed + " entries");
  }
}

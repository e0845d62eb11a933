package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The standard's constructors, with strides and displacements in bytes. Each throws {@link
 * ArithmeticException} for a type whose size or bounds do not fit a long.
 */
public final class TypeConstructors {
  // MPI_LB and MPI_UB, with which C programs set a struct's bounds before MPI 3.
  public static final TypeMap LOWER_MARKER = TypeMap.join(List.of());
  public static final TypeMap UPPER_MARKER = TypeMap.join(List.of());

  private TypeConstructors() {}

  public static TypeMap contiguous(long count, TypeMap old) {
    return block(0, count, old);
  }

  public static TypeMap vector(long count, long blockLength, long stride, TypeMap old) {
    return block(0, blockLength, old).repeated(0, checked(count), stride);
  }

  /** Serves the indexed types too. */
  public static TypeMap struct(
      long[] blockLengths, long[] displacements, IntFunction<TypeMap> old) {
    TypeMap blocks =
        TypeMap.join(
            blockLengths.length, i -> block(displacements[i], blockLengths[i], old.apply(i)));
    return marked(blocks, displacements, old);
  }

  /** The markers among a struct's fields resize it, each at its own end. */
  private static TypeMap marked(TypeMap struct, long[] displacements, IntFunction<TypeMap> fields) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = 0; i < displacements.length; i++) {
      TypeMap field = fields.apply(i);
      low = field == LOWER_MARKER ? Math.min(low, displacements[i]) : low;
      high = field == UPPER_MARKER ? Math.max(high, displacements[i]) : high;
    }
    if (low == Long.MAX_VALUE && high == Long.MIN_VALUE) {
      return struct;
    }
    low = low == Long.MAX_VALUE ? struct.lowerBound() : low;
    high = high == Long.MIN_VALUE ? struct.lowerBound() + struct.extent() : high;
    return struct.bounded(low, Math.subtractExact(high, low));
  }

  public static TypeMap resized(TypeMap old, long lowerBound, long extent) {
    return old.bounded(lowerBound, extent);
  }

  /** The part of an array that each of {@code axes} selects. The last axis varies fastest. */
  public static TypeMap array(List<Axis> axes, TypeMap old) {
    TypeMap type = old;
    for (Axis axis : axes.reversed()) {
      long step = type.extent();
      long first = Math.multiplyExact(axis.first(), step);
      long stride = Math.multiplyExact(axis.stride(), step);
      long restAt = Math.addExact(first, Math.multiplyExact(axis.blocks(), stride));
      TypeMap blocks = block(0, axis.blockLength(), type).repeated(first, axis.blocks(), stride);
      type =
          TypeMap.join(List.of(blocks, block(restAt, axis.rest(), type)))
              .bounded(0, Math.multiplyExact(axis.length(), step));
    }
    return type;
  }

  private static TypeMap block(long displacement, long count, TypeMap old) {
    return old.repeated(displacement, checked(count), old.extent());
  }

  private static long checked(long count) {
    if (count < 0) {
      throw new MpiFailure(ErrorClass.COUNT, "the count or block length " + count + " is negative");
    }
    return count;
  }
}

package mpi;

import dev.rankwire.runtime.datatype.Axis;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/** Checks the arrays that a datatype's constructor takes, and lists them for its contents. */
final class TypeArguments {
  private TypeArguments() {}

  static long[] filled(int count, long value) {
    long[] values = new long[count];
    Arrays.fill(values, value);
    return values;
  }

  static int lengthOf(long[] array) {
    return Errhandler.given(array, "an array argument").length;
  }

  static void checkLength(int length, int needed) {
    if (length < needed) {
      throw Errhandler.raise(
          ErrorClass.ARG, "an array has " + length + " entries, but needs " + needed);
    }
  }

  static int[] leading(int[] array, int count) {
    checkLength(Errhandler.given(array, "an array argument").length, count);
    return Arrays.copyOf(array, count);
  }

  static long[] widened(int[] array) {
    return Arrays.stream(Errhandler.given(array, "an array argument")).asLongStream().toArray();
  }

  static long[] leading(long[] array, int count) {
    checkLength(lengthOf(array), count);
    return Arrays.copyOf(array, count);
  }

  /** The axes of a subarray or darray, with the one that varies fastest last. */
  static List<Axis> slowestFirst(List<Axis> axes, int order) {
    if (axes.isEmpty() || (order != MPI.ORDER_C && order != MPI.ORDER_FORTRAN)) {
      throw new MpiFailure(
          ErrorClass.ARG, "an array needs a dimension, and ORDER_C or ORDER_FORTRAN");
    }
    return order == MPI.ORDER_C ? axes : axes.reversed();
  }

  /** A copy that boxes only what is read, since a datatype may keep millions of entries. */
  static List<Long> listOf(long[]... arrays) {
    long[] values = Arrays.stream(arrays).flatMapToLong(Arrays::stream).toArray();
    return new AbstractList<>() {
      @Override
      public Long get(int index) {
        return values[index];
      }

      @Override
      public int size() {
        return values.length;
      }
    };
  }
}

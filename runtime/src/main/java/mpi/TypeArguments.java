package mpi;

import dev.rankwire.runtime.datatype.Axis;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.List;

/** Checks the arrays that a datatype's constructor takes, and lists them for its contents. */
final class TypeArguments {
  private TypeArguments() {}

  static int[] filled(int count, int value) {
    int[] values = new int[count];
    Arrays.fill(values, value);
    return values;
  }

  static int lengthOf(int[] array) {
    return Errhandler.given(array, "an array argument").length;
  }

  static void checkLength(int length, int needed) {
    if (length < needed) {
      throw Errhandler.raise(
          ErrorClass.ARG, "an array has " + length + " entries, but needs " + needed);
    }
  }

  static int[] leading(int[] array, int count) {
    checkLength(lengthOf(array), count);
    return Arrays.copyOf(array, count);
  }

  static long[] widened(int[] array) {
    return Arrays.stream(Errhandler.given(array, "the array of displacements"))
        .asLongStream()
        .toArray();
  }

  static long[] leading(long[] displacements, int count) {
    checkLength(Errhandler.given(displacements, "the array of displacements").length, count);
    return Arrays.copyOf(displacements, count);
  }

  static List<Long> addresses(long[] displacements) {
    return Arrays.stream(displacements).boxed().toList();
  }

  /** The axes of a subarray or darray, with the one that varies fastest last. */
  static List<Axis> slowestFirst(List<Axis> axes, int order) {
    if (axes.isEmpty() || (order != MPI.ORDER_C && order != MPI.ORDER_FORTRAN)) {
      throw new MpiFailure(
          ErrorClass.ARG, "an array needs a dimension, and ORDER_C or ORDER_FORTRAN");
    }
    return order == MPI.ORDER_C ? axes : axes.reversed();
  }

  static List<Long> listOf(int[]... arrays) {
    return Arrays.stream(arrays).flatMapToInt(Arrays::stream).asLongStream().boxed().toList();
  }
}

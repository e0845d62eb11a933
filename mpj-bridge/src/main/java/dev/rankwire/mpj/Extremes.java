package dev.rankwire.mpj;

import java.lang.reflect.Array;

/**
 * {@code MAXLOC} and {@code MINLOC}. In MPJ Express a pair's index has the type of its value.
 *
 * @param sign 1 for the maximum, and -1 for the minimum
 */
record Extremes(int sign) implements Operation.Function {
  static void check(ItemType type) {
    if (!type.dense || type.size() != 2 || type.base == BaseType.BOOLEAN) {
      throw Errors.of("MAXLOC and MINLOC need pairs: MPI.SHORT2, INT2, LONG2, FLOAT2 or DOUBLE2");
    }
  }

  @Override
  public void call(Object in, Object inOut, int count, ItemType type) {
    for (int i = 0; i < 2 * count; i += 2) {
      int order = compare(in, inOut, i) * sign;
      if (order > 0 || (order == 0 && compare(in, inOut, i + 1) < 0)) {
        System.arraycopy(in, i, inOut, i, 2);
      }
    }
  }

  private static int compare(Object first, Object second, int index) {
    if (first instanceof long[] longs) {
      return Long.compare(longs[index], ((long[]) second)[index]);
    }
    // Adding 0 makes the two zeros equal.
    return Double.compare(
        Array.getDouble(first, index) + 0.0, Array.getDouble(second, index) + 0.0);
  }
}

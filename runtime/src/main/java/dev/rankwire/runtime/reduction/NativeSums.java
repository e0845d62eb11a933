package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.Unchecked;
import java.lang.ref.Reference;

/**
 * Adds floating-point numbers in native memory into an array, with no staging. Most long reductions
 * are such sums. The JIT vectorizes these loops, because it knows that the two cannot overlap.
 */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing here throws.
final class NativeSums {
  /** No count is larger. The JIT vectorizes only if it sees a bound, so each loop masks by this. */
  private static final int MAX_COUNT = 0xffff;

  private NativeSums() {}

  /** The address of an operand that these loops can take, or else 0. */
  static long addressFor(Reduction reduction, Region operand, long at) {
    boolean supported =
        reduction.operator() == Operator.SUM
            && (reduction.element() == Element.DOUBLE || reduction.element() == Element.FLOAT);
    return supported && operand.isUnchecked() && operand.heap() == null ? operand.origin() + at : 0;
  }

  /** Into the start of {@code out}. The regions are those that the addresses lie in. */
  static void add(Region left, long a, Region right, long b, Object out, int count) {
    if (out instanceof double[] doubles) {
      sum(a, b, doubles, count);
    } else {
      sum(a, b, (float[]) out, count);
    }
    Reference.reachabilityFence(left);
    Reference.reachabilityFence(right);
  }

  /** The other operand starts at the same index as {@code out}, which it may be. */
  static void addArray(Region left, long a, Object b, Object out, int index, int count) {
    if (out instanceof double[] doubles) {
      sum(a, (double[]) b, doubles, index, count);
    } else {
      sum(a, (float[]) b, (float[]) out, index, count);
    }
    Reference.reachabilityFence(left);
  }

  private static void sum(long a, long b, double[] out, int count) {
    for (int i = 0; i < (count & MAX_COUNT); i++) {
      long at = (long) i * Double.BYTES;
      out[i] = Unchecked.getDouble(null, a + at) + Unchecked.getDouble(null, b + at);
    }
  }

  private static void sum(long a, long b, float[] out, int count) {
    for (int i = 0; i < (count & MAX_COUNT); i++) {
      long at = (long) i * Float.BYTES;
      out[i] = Unchecked.getFloat(null, a + at) + Unchecked.getFloat(null, b + at);
    }
  }

  private static void sum(long a, double[] b, double[] out, int index, int count) {
    for (int i = 0; i < (count & MAX_COUNT); i++) {
      out[index + i] = Unchecked.getDouble(null, a + (long) i * Double.BYTES) + b[index + i];
    }
  }

  private static void sum(long a, float[] b, float[] out, int index, int count) {
    for (int i = 0; i < (count & MAX_COUNT); i++) {
      out[index + i] = Unchecked.getFloat(null, a + (long) i * Float.BYTES) + b[index + i];
    }
  }
}

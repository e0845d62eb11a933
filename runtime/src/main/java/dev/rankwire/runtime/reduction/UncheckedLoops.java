package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.Unchecked;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@link Arithmetic} to numbers where they lie, through {@link Unchecked}. That saves
 * copying a few of them to arrays for {@link ArrayLoops}.
 */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing here throws.
final class UncheckedLoops {
  /** Beyond this, vectorized loops win although they need their operands copied. */
  private static final int MAX_BYTES = 256;

  private UncheckedLoops() {}

  /**
   * The longest vector for {@link #combine}: 0 if it does not support the operation or the type.
   */
  static long maxBytes(Operator operator, Operand operand) {
    boolean supported =
        operator == Operator.SUM || operator == Operator.MAX || operator == Operator.MIN;
    return switch (operand) {
      case DOUBLE, LONG, FLOAT, INT -> supported ? MAX_BYTES : 0;
      default -> 0;
    };
  }

  /** As {@link Combiner#combine}, for regions that {@link Region#isUnchecked}. */
  static void combine(
      Operator operator,
      Operand operand,
      Region left,
      long leftAt,
      Region right,
      long rightAt,
      Region out,
      long outAt,
      long bytes) {
    long a = left.origin() + leftAt;
    long b = right.origin() + rightAt;
    long to = out.origin() + outAt;
    loop(operator, operand, left.heap(), a, right.heap(), b, out.heap(), to, bytes);
    Reference.reachabilityFence(left);
    Reference.reachabilityFence(right);
    Reference.reachabilityFence(out);
  }

  /**
   * One loop for all types. Its step is no constant, so the JIT does not unroll it, which would
   * take far longer than it could save.
   */
  @CompilationRoot
  private static void loop(
      Operator operator,
      Operand operand,
      @Nullable Object left,
      long a,
      @Nullable Object right,
      long b,
      @Nullable Object out,
      long to,
      long bytes) {
    for (long at = 0, step = operand.bytes(); at < bytes; at += step) {
      if (operand == Operand.DOUBLE) {
        double x = Unchecked.getDouble(left, a + at);
        double y = Unchecked.getDouble(right, b + at);
        Unchecked.putDouble(out, to + at, apply(operator, x, y));
      } else if (operand == Operand.LONG) {
        long x = Unchecked.getLong(left, a + at);
        long y = Unchecked.getLong(right, b + at);
        Unchecked.putLong(out, to + at, apply(operator, x, y));
      } else if (operand == Operand.FLOAT) {
        // A double has over twice a float's digits, so rounding a sum twice does no harm.
        double x = Unchecked.getFloat(left, a + at);
        double y = Unchecked.getFloat(right, b + at);
        Unchecked.putInt(out, to + at, Float.floatToRawIntBits((float) apply(operator, x, y)));
      } else {
        long x = Unchecked.getInt(left, a + at);
        long y = Unchecked.getInt(right, b + at);
        Unchecked.putInt(out, to + at, (int) apply(operator, x, y));
      }
    }
  }

  private static double apply(Operator operator, double x, double y) {
    return operator == Operator.SUM
        ? Arithmetic.sum(x, y)
        : operator == Operator.MAX ? Arithmetic.max(x, y) : Arithmetic.min(x, y);
  }

  private static long apply(Operator operator, long x, long y) {
    return operator == Operator.SUM
        ? Arithmetic.sum(x, y)
        : operator == Operator.MAX ? Arithmetic.max(x, y) : Arithmetic.min(x, y);
  }
}

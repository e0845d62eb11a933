package dev.rankwire.runtime.reduction;

/**
 * Operations on binary16 numbers, which are worked as floats. A float has over twice their digits,
 * so rounding twice does no harm.
 */
final class HalfLoops {
  private HalfLoops() {}

  static void apply(
      Operator operator, Operand operand, short[] a, short[] b, short[] out, int from, int to) {
    float[] left = widened(a, from, to);
    float[] right = widened(b, from, to);
    if (operand == Operand.FLOAT16) {
      ArrayLoops.apply(operator, left, right, right, 0, right.length);
    } else {
      ArrayLoops.applyComplex(operator, left, right, right, 0, right.length);
    }
    for (int i = from; i < to; i++) {
      out[i] = Float.floatToFloat16(right[i - from]);
    }
  }

  private static float[] widened(short[] halves, int from, int to) {
    float[] values = new float[to - from];
    for (int i = from; i < to; i++) {
      values[i - from] = Float.float16ToFloat(halves[i]);
    }
    return values;
  }
}

package dev.rankwire.runtime.reduction;

/** The innermost loops for floating point. MAX and MIN are Java's: NaN wins, and -0 is below 0. */
final class RealLoops {
  private RealLoops() {}

  static void apply(Operator operator, double[] a, double[] b, double[] out, int from, int to) {
    switch (operator) {
      // A sum of two doubles is correctly rounded as it stands.
      case SUM, EXACT_SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] + b[i];
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] * b[i];
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.min(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, float[] a, float[] b, float[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] + b[i];
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] * b[i];
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = Math.min(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void applyComplex(
      Operator operator, double[] a, double[] b, double[] out, int from, int to) {
    if (operator == Operator.SUM) {
      apply(operator, a, b, out, from, to);
      return;
    }
    for (int i = from; i < to; i += 2) {
      double real = a[i] * b[i] - a[i + 1] * b[i + 1];
      out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
      out[i] = real;
    }
  }

  static void applyComplex(Operator operator, float[] a, float[] b, float[] out, int from, int to) {
    if (operator == Operator.SUM) {
      apply(operator, a, b, out, from, to);
      return;
    }
    for (int i = from; i < to; i += 2) {
      float real = a[i] * b[i] - a[i + 1] * b[i + 1];
      out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
      out[i] = real;
    }
  }

  static void applyBinary128(Operator operator, long[] a, long[] b, long[] out, int from, int to) {
    for (int i = from; i < to; i += 2) {
      switch (operator) {
        case SUM -> Binary128.add(a[i + 1], a[i], b[i + 1], b[i], out, i);
        case PROD -> Binary128.multiply(a[i + 1], a[i], b[i + 1], b[i], out, i);
        default ->
            Binary128.extreme(operator == Operator.MAX, a[i + 1], a[i], b[i + 1], b[i], out, i);
      }
    }
  }
}

package dev.rankwire.runtime.reduction;

import static dev.rankwire.runtime.reduction.Arithmetic.max;
import static dev.rankwire.runtime.reduction.Arithmetic.min;
import static dev.rankwire.runtime.reduction.Arithmetic.product;
import static dev.rankwire.runtime.reduction.Arithmetic.sum;

/**
 * Applies {@link Arithmetic} to ranges of arrays. Each operation has a loop of its own for each
 * type, because the JIT vectorizes only a loop that has no branch inside.
 */
final class ArrayLoops {
  private ArrayLoops() {}

  static void apply(Operator operator, double[] a, double[] b, double[] out, int from, int to) {
    switch (operator) {
      // A sum of two doubles is correctly rounded as it stands.
      case SUM, EXACT_SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = product(a[i], b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = min(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, float[] a, float[] b, float[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = product(a[i], b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = min(a[i], b[i]);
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

  static void apply(Operator operator, long[] a, long[] b, long[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = product(a[i], b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = min(a[i], b[i]);
        }
      }
      case EXACT_SUM -> ExactSum.add(a, b, out, from, to);
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, int[] a, int[] b, int[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = product(a[i], b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = min(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, short[] a, short[] b, short[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) product(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, char[] a, char[] b, char[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) product(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, byte[] a, byte[] b, byte[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) sum(a[i], b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) product(a[i], b[i]);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }
}

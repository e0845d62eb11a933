package dev.rankwire.runtime.reduction;

/** The innermost loops for integers and booleans. Sums and products wrap around. */
final class IntegerLoops {
  private IntegerLoops() {}

  static void apply(Operator operator, long[] a, long[] b, long[] out, int from, int to) {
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
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] & b[i];
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] | b[i];
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] ^ b[i];
        }
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = logical(operator, a[i] != 0, b[i] != 0);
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
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] & b[i];
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] | b[i];
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = a[i] ^ b[i];
        }
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = logical(operator, a[i] != 0, b[i] != 0);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, short[] a, short[] b, short[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (a[i] + b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (a[i] * b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) Math.max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) Math.min(a[i], b[i]);
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (a[i] & b[i]);
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (a[i] | b[i]);
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (short) (a[i] ^ b[i]);
        }
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = logical(operator, a[i] != 0, b[i] != 0);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, char[] a, char[] b, char[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (a[i] + b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (a[i] * b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) Math.max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) Math.min(a[i], b[i]);
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (a[i] & b[i]);
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (a[i] | b[i]);
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) (a[i] ^ b[i]);
        }
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (char) logical(operator, a[i] != 0, b[i] != 0);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, byte[] a, byte[] b, byte[] out, int from, int to) {
    switch (operator) {
      case SUM -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (a[i] + b[i]);
        }
      }
      case PROD -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (a[i] * b[i]);
        }
      }
      case MAX -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) Math.max(a[i], b[i]);
        }
      }
      case MIN -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) Math.min(a[i], b[i]);
        }
      }
      case BAND -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (a[i] & b[i]);
        }
      }
      case BOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (a[i] | b[i]);
        }
      }
      case BXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = (byte) (a[i] ^ b[i]);
        }
      }
      case LAND, LOR, LXOR -> {
        for (int i = from; i < to; i++) {
          out[i] = logical(operator, a[i] != 0, b[i] != 0);
        }
      }
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  static void apply(Operator operator, boolean[] a, boolean[] b, boolean[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = logical(operator, a[i], b[i]) != 0;
    }
  }

  private static byte logical(Operator operator, boolean a, boolean b) {
    boolean result =
        switch (operator) {
          case LAND, BAND -> a && b;
          case LOR, BOR -> a || b;
          default -> a != b;
        };
    return result ? (byte) 1 : (byte) 0;
  }
}

package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.datatype.Float80;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** MINLOC and MAXLOC over packed pairs. Equal values give the lower index, and NaN wins. */
final class PairLoops {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);
  private static final VarHandle FLOAT = view(float[].class);
  private static final VarHandle DOUBLE = view(double[].class);

  private PairLoops() {}

  static void apply(
      Operator operator, Operand pair, byte[] a, byte[] b, byte[] out, int from, int to) {
    int sign = operator == Operator.MAXLOC ? 1 : -1;
    int bytes = pair.bytes();
    for (int i = from; i < to; i += bytes) {
      int preference = prefer(pair, sign, a, b, i);
      int index = i + bytes - Integer.BYTES;
      boolean takeA = preference > 0 || (preference == 0 && hasLowerIndex(pair, a, b, i + bytes));
      byte[] winner = takeA ? a : b;
      if (bytes > 3 * Integer.BYTES) {
        System.arraycopy(winner, i, out, i, bytes);
        continue;
      }
      // Three ints, which may overlap, cover the common pairs. A general copy takes longer to
      // start.
      int middle = i + (bytes - Integer.BYTES) / 2;
      INT.set(out, i, (int) INT.get(winner, i));
      INT.set(out, middle, (int) INT.get(winner, middle));
      INT.set(out, index, (int) INT.get(winner, index));
    }
  }

  /** Positive if the value in {@code a} wins, negative if it loses, and zero for a tie. */
  private static int prefer(Operand pair, int sign, byte[] a, byte[] b, int at) {
    return switch (pair) {
      case SHORT_INT -> sign * Short.compare((short) SHORT.get(a, at), (short) SHORT.get(b, at));
      case INT2 -> sign * Integer.compare((int) INT.get(a, at), (int) INT.get(b, at));
      case LONG_INT -> sign * Long.compare((long) LONG.get(a, at), (long) LONG.get(b, at));
      case FLOAT80_INT, FLOAT128_INT -> preferWide(pair == Operand.FLOAT80_INT, sign, a, b, at);
      case FLOAT_INT, FLOAT2 -> prefer(sign, (float) FLOAT.get(a, at), (float) FLOAT.get(b, at));
      default -> prefer(sign, (double) DOUBLE.get(a, at), (double) DOUBLE.get(b, at));
    };
  }

  private static boolean hasLowerIndex(Operand pair, byte[] a, byte[] b, int end) {
    int at = end - (pair == Operand.DOUBLE2 ? Double.BYTES : Integer.BYTES);
    return switch (pair) {
      case FLOAT2 -> (float) FLOAT.get(a, at) <= (float) FLOAT.get(b, at);
      case DOUBLE2 -> (double) DOUBLE.get(a, at) <= (double) DOUBLE.get(b, at);
      default -> (int) INT.get(a, at) <= (int) INT.get(b, at);
    };
  }

  private static int preferWide(boolean x87, int sign, byte[] a, byte[] b, int at) {
    long aHigh = high(x87, a, at);
    long aLow = low(x87, a, at);
    long bHigh = high(x87, b, at);
    long bLow = low(x87, b, at);
    if (Binary128.isZero(aHigh, aLow) && Binary128.isZero(bHigh, bLow)) {
      return 0;
    }
    int order = Binary128.compare(aHigh, aLow, bHigh, bLow);
    return Binary128.isNaN(aHigh, aLow) || Binary128.isNaN(bHigh, bLow) ? order : sign * order;
  }

  private static long high(boolean x87, byte[] pairs, int at) {
    long high = (long) LONG.get(pairs, at + Long.BYTES);
    return x87 ? Float80.widenedHigh(high, (long) LONG.get(pairs, at)) : high;
  }

  private static long low(boolean x87, byte[] pairs, int at) {
    long low = (long) LONG.get(pairs, at);
    return x87 ? Float80.widenedLow(low) : low;
  }

  private static int prefer(int sign, double a, double b) {
    if (Double.isNaN(a) || Double.isNaN(b)) {
      return Boolean.compare(Double.isNaN(a), Double.isNaN(b));
    }
    return a == b ? 0 : sign * Double.compare(a, b);
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.nativeOrder());
  }
}

package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.memory.NativeMemory;

/**
 * A fixed-point accumulator wide enough for any sum of doubles. Adding two loses nothing, so the
 * order of additions cannot matter, and the only rounding is the last.
 *
 * <p>It is 34 words of two's complement, low first, in units of 2^-1074, and then a word of flags.
 * A double reaches bit 2097, which leaves room for 2^77 addends.
 */
public final class ExactSum {
  private static final int DIGITS = 34;

  /** The size of one accumulator. */
  public static final int BYTES = (DIGITS + 1) * Long.BYTES;

  private static final int FRACTION_BITS = Double.PRECISION - 1;
  private static final int UNIT_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;

  // A NaN counts as both infinities.
  private static final long SAW_POSITIVE_INFINITY = 1;
  private static final long SAW_NEGATIVE_INFINITY = 2;
  private static final long SAW_OTHER_THAN_NEGATIVE_ZERO = 4;

  private ExactSum() {}

  /** Writes the accumulator that holds just {@code value} to native memory. */
  static void widen(double value, long address) {
    long bits = Double.doubleToRawLongBits(value);
    long flags = bits == Long.MIN_VALUE ? 0 : SAW_OTHER_THAN_NEGATIVE_ZERO;
    for (int i = 0; i < DIGITS; i++) {
      putDigit(address, i, 0);
    }
    if (Double.isFinite(value)) {
      int position = Math.max(Math.getExponent(value) - Double.MIN_EXPONENT, 0);
      long significand = bits & ((1L << FRACTION_BITS) - 1);
      if (Math.abs(value) >= Double.MIN_NORMAL) {
        significand |= 1L << FRACTION_BITS;
      }
      int shift = position % Long.SIZE;
      putDigit(address, position / Long.SIZE, significand << shift);
      putDigit(address, position / Long.SIZE + 1, significand >>> 1 >>> (Long.SIZE - 1 - shift));
      if (bits < 0) {
        negate(address);
      }
    } else {
      flags |= (value < 0 ? 0 : SAW_POSITIVE_INFINITY) | (value > 0 ? 0 : SAW_NEGATIVE_INFINITY);
    }
    putDigit(address, DIGITS, flags);
  }

  static void add(long[] a, long[] b, long[] out, int from, int to) {
    for (int first = from; first < to; first += DIGITS + 1) {
      long carry = 0;
      for (int i = first; i < first + DIGITS; i++) {
        long partial = a[i] + carry;
        long sum = partial + b[i];
        carry = Binary128.carry(partial, carry) + Binary128.carry(sum, partial);
        out[i] = sum;
      }
      out[first + DIGITS] = a[first + DIGITS] | b[first + DIGITS];
    }
  }

  /** The double nearest to an accumulator in native memory, which this overwrites. */
  static double narrow(long address) {
    long flags = digit(address, DIGITS);
    if ((flags & (SAW_POSITIVE_INFINITY | SAW_NEGATIVE_INFINITY)) != 0) {
      if ((flags & SAW_NEGATIVE_INFINITY) == 0) {
        return Double.POSITIVE_INFINITY;
      }
      return (flags & SAW_POSITIVE_INFINITY) == 0 ? Double.NEGATIVE_INFINITY : Double.NaN;
    }
    if (flags == 0) {
      return -0.0;
    }
    boolean negative = digit(address, DIGITS - 1) < 0;
    if (negative) {
      negate(address);
    }
    int top = DIGITS - 1;
    while (top > 1 && digit(address, top) == 0) {
      top--;
    }
    long low = digit(address, top - 1);
    for (int i = 0; i < top - 1; i++) {
      low |= digit(address, i) != 0 ? 1 : 0;
    }
    int exponent = UNIT_EXPONENT + (top - 1) * Long.SIZE;
    return Binary128.roundToDouble(negative, digit(address, top), low, exponent);
  }

  private static void negate(long address) {
    long carry = 1;
    for (int i = 0; i < DIGITS; i++) {
      long digit = ~digit(address, i) + carry;
      carry = Binary128.carry(digit, carry);
      putDigit(address, i, digit);
    }
  }

  private static long digit(long address, int index) {
    return NativeMemory.getLong(address + (long) index * Long.BYTES);
  }

  private static void putDigit(long address, int index, long digit) {
    NativeMemory.putLong(address + (long) index * Long.BYTES, digit);
  }
}

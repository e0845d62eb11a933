package dev.rankwire.runtime.reduction;

/**
 * IEEE 754 binary128 arithmetic, rounded to nearest with ties to even, without allocation. A number
 * is a high word (sign, 15 bits of exponent, 48 of fraction) and a low word. A result goes to two
 * slots of an array, the low word first.
 *
 * <p>Bits that a shift would lose are ORed into the lowest bit that remains. That "sticky" bit lies
 * well below the rounding position, and tells a true tie from a near one.
 */
public final class Binary128 {
  /** The high word of positive infinity. */
  public static final long INFINITY = 0x7fffL << 48;

  /** The high word of the NaN that every invalid operation gives. */
  public static final long NAN = INFINITY | 1L << 47;

  private static final long SIGN = Long.MIN_VALUE;
  private static final int FRACTION_BITS = 112;
  private static final int HIGH_FRACTION_BITS = FRACTION_BITS - Long.SIZE;
  private static final long HIDDEN_BIT = 1L << HIGH_FRACTION_BITS;
  private static final int BIAS = 16383;
  private static final int MAX_BIASED = 0x7fff;

  /** What 128 bits have beyond a significand. */
  private static final int SPARE_BITS = 15;

  private Binary128() {}

  public static boolean isNaN(long high, long low) {
    long magnitude = high & ~SIGN;
    return magnitude > INFINITY || (magnitude == INFINITY && low != 0);
  }

  public static boolean isFinite(long high) {
    return (high & ~SIGN) < INFINITY;
  }

  public static boolean isZero(long high, long low) {
    return ((high & ~SIGN) | low) == 0;
  }

  /** The high word of a finite number's significand, as an integer. */
  public static long significandHigh(long high) {
    return (high & (HIDDEN_BIT - 1)) | ((high & INFINITY) == 0 ? 0 : HIDDEN_BIT);
  }

  /** The power of two that a finite number's integer significand is multiplied by. */
  public static int exponent(long high) {
    return Math.max((int) (high >>> HIGH_FRACTION_BITS) & MAX_BIASED, 1) - BIAS - FRACTION_BITS;
  }

  /** Orders as {@link Double#compare} does: -0 below 0, and NaN above all. */
  public static int compare(long aHigh, long aLow, long bHigh, long bLow) {
    if (isNaN(aHigh, aLow) || isNaN(bHigh, bLow)) {
      return Boolean.compare(isNaN(aHigh, aLow), isNaN(bHigh, bLow));
    }
    if ((aHigh ^ bHigh) < 0) {
      return aHigh < 0 ? -1 : 1;
    }
    int order = compareMagnitudes(aHigh, aLow, bHigh, bLow);
    return aHigh < 0 ? -order : order;
  }

  /** The larger or the smaller number, or NaN if either is. */
  public static void extreme(
      boolean larger, long aHigh, long aLow, long bHigh, long bLow, long[] out, int at) {
    if (isNaN(aHigh, aLow) || isNaN(bHigh, bLow)) {
      store(NAN, 0, out, at);
    } else if ((compare(aHigh, aLow, bHigh, bLow) > 0) == larger) {
      store(aHigh, aLow, out, at);
    } else {
      store(bHigh, bLow, out, at);
    }
  }

  public static void add(long aHigh, long aLow, long bHigh, long bLow, long[] out, int at) {
    add(aHigh, aLow, bHigh, bLow, false, out, at);
  }

  /**
   * With {@code toOdd}, an inexact result is cut and made odd. Rounding that to a narrower format
   * gives what rounding the exact result would.
   */
  static void add(long aHigh, long aLow, long bHigh, long bLow, boolean toOdd, long[] out, int at) {
    if (compareMagnitudes(aHigh, aLow, bHigh, bLow) < 0) {
      add(bHigh, bLow, aHigh, aLow, toOdd, out, at);
      return;
    }
    boolean opposite = (aHigh ^ bHigh) < 0;
    if (!isFinite(aHigh)) {
      boolean invalid = isNaN(aHigh, aLow) || (opposite && !isFinite(bHigh));
      store(invalid ? NAN : aHigh, 0, out, at);
      return;
    }
    // One spare bit stays on top for the carry.
    int guard = SPARE_BITS - 1;
    long high = shiftLeftHigh(significandHigh(aHigh), aLow, guard);
    long low = aLow << guard;
    long smallHigh = shiftLeftHigh(significandHigh(bHigh), bLow, guard);
    int distance = exponent(aHigh) - exponent(bHigh);
    long smallLow = shiftRightSticky(smallHigh, bLow << guard, distance);
    smallHigh = shiftRightHigh(smallHigh, distance);
    if (opposite) {
      high -= smallHigh + (Long.compareUnsigned(low, smallLow) < 0 ? 1 : 0);
      low -= smallLow;
    } else {
      low += smallLow;
      high += smallHigh + carry(low, smallLow);
    }
    boolean cancelled = opposite && (high | low) == 0;
    round(aHigh < 0 && !cancelled, high, low, exponent(aHigh) - guard, toOdd, out, at);
  }

  public static void multiply(long aHigh, long aLow, long bHigh, long bLow, long[] out, int at) {
    multiply(aHigh, aLow, bHigh, bLow, false, out, at);
  }

  static void multiply(
      long aHigh, long aLow, long bHigh, long bLow, boolean toOdd, long[] out, int at) {
    long sign = (aHigh ^ bHigh) & SIGN;
    boolean zero = isZero(aHigh, aLow) || isZero(bHigh, bLow);
    if (!isFinite(aHigh) || !isFinite(bHigh)) {
      boolean invalid = zero || isNaN(aHigh, aLow) || isNaN(bHigh, bLow);
      store(invalid ? NAN : sign | INFINITY, 0, out, at);
      return;
    }
    if (zero) {
      store(sign, 0, out, at);
      return;
    }
    // With both factors' top bits set, the upper half of the product has at least 127 bits.
    int aShift = leadingZeros(significandHigh(aHigh), aLow);
    int bShift = leadingZeros(significandHigh(bHigh), bLow);
    long a1 = shiftLeftHigh(significandHigh(aHigh), aLow, aShift);
    long a0 = shiftLeftLow(aLow, aShift);
    long b1 = shiftLeftHigh(significandHigh(bHigh), bLow, bShift);
    long b0 = shiftLeftLow(bLow, bShift);

    long word1 = Math.unsignedMultiplyHigh(a0, b0) + a0 * b1;
    long carry1 = carry(word1, a0 * b1);
    word1 += a1 * b0;
    carry1 += carry(word1, a1 * b0);
    long word2 = a1 * b1 + carry1;
    long word3 = Math.unsignedMultiplyHigh(a1, b1) + carry(word2, carry1);
    long cross = Math.unsignedMultiplyHigh(a0, b1);
    word2 += cross;
    word3 += carry(word2, cross);
    cross = Math.unsignedMultiplyHigh(a1, b0);
    word2 += cross;
    word3 += carry(word2, cross);

    long sticky = (word1 | (a0 * b0)) != 0 ? 1 : 0;
    int exponent = exponent(aHigh) - aShift + exponent(bHigh) - bShift + 2 * Long.SIZE;
    round(sign != 0, word3, word2 | sticky, exponent, toOdd, out, at);
  }

  /**
   * The number nearest to the unsigned integer {@code high:low} times two to the {@code exponent}.
   */
  public static void round(
      boolean negative, long high, long low, int exponent, long[] out, int at) {
    round(negative, high, low, exponent, false, out, at);
  }

  private static void round(
      boolean negative, long high, long low, int exponent, boolean toOdd, long[] out, int at) {
    long sign = negative ? SIGN : 0;
    int shift = leadingZeros(high, low);
    int biased = exponent - shift + FRACTION_BITS + SPARE_BITS + BIAS;
    if ((high | low) == 0 || biased >= MAX_BIASED) {
      store((high | low) == 0 ? sign : sign | INFINITY, 0, out, at);
      return;
    }
    int subnormalShift = Math.max(1 - biased, 0);
    long top = shiftLeftHigh(high, low, shift);
    long bottom = shiftRightSticky(top, shiftLeftLow(low, shift), subnormalShift);
    top = shiftRightHigh(top, subnormalShift);
    long resultLow = top << (Long.SIZE - SPARE_BITS) | bottom >>> SPARE_BITS;
    boolean inexact = bottom << (Long.SIZE - SPARE_BITS) != 0;
    boolean up = toOdd ? inexact && (resultLow & 1) == 0 : roundsUp(bottom, SPARE_BITS);
    long increment = up ? 1 : 0;
    resultLow += increment;
    // The hidden bit, and any carry out of the fraction, add to the exponent field.
    long resultHigh =
        ((long) (biased + subnormalShift - 1) << HIGH_FRACTION_BITS)
            + (top >>> SPARE_BITS)
            + carry(resultLow, increment);
    store(sign | resultHigh, resultLow, out, at);
  }

  public static double toDouble(long high, long low) {
    if (!isFinite(high)) {
      return isNaN(high, low) ? Double.NaN : Math.copySign(Double.POSITIVE_INFINITY, (double) high);
    }
    return roundToDouble(high < 0, significandHigh(high), low, exponent(high));
  }

  /** As {@link #round}, but to a double. */
  static double roundToDouble(boolean negative, long high, long low, int exponent) {
    int shift = leadingZeros(high, low);
    int biased = exponent - shift + 2 * Long.SIZE - 1 + Double.MAX_EXPONENT;
    long bits;
    if ((high | low) == 0) {
      bits = 0;
    } else if (biased > 2 * Double.MAX_EXPONENT) {
      bits = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
    } else {
      int subnormalShift = Math.max(1 - biased, 0);
      int spare = Long.SIZE - Double.PRECISION;
      long top =
          shiftRightSticky(
              shiftLeftHigh(high, low, shift),
              shiftLeftLow(low, shift),
              Long.SIZE + subnormalShift);
      bits =
          ((long) (biased + subnormalShift - 1) << (Double.PRECISION - 1))
              + (top >>> spare)
              + (roundsUp(top, spare) ? 1 : 0);
    }
    return Double.longBitsToDouble(negative ? bits | SIGN : bits);
  }

  /** The carry out of an unsigned addition, given its result and either operand. */
  static long carry(long sum, long operand) {
    return Long.compareUnsigned(sum, operand) < 0 ? 1 : 0;
  }

  private static boolean roundsUp(long word, int droppedBits) {
    long half = 1L << (droppedBits - 1);
    long dropped = word & (2 * half - 1);
    return dropped > half || (dropped == half && (word & (2 * half)) != 0);
  }

  private static int compareMagnitudes(long aHigh, long aLow, long bHigh, long bLow) {
    int order = Long.compare(aHigh & ~SIGN, bHigh & ~SIGN);
    return order != 0 ? order : Long.compareUnsigned(aLow, bLow);
  }

  private static int leadingZeros(long high, long low) {
    return high != 0 ? Long.numberOfLeadingZeros(high) : Long.SIZE + Long.numberOfLeadingZeros(low);
  }

  private static long shiftLeftHigh(long high, long low, int bits) {
    if (bits >= Long.SIZE) {
      return low << (bits - Long.SIZE);
    }
    return bits == 0 ? high : high << bits | low >>> (Long.SIZE - bits);
  }

  private static long shiftLeftLow(long low, int bits) {
    return bits >= Long.SIZE ? 0 : low << bits;
  }

  private static long shiftRightHigh(long high, int bits) {
    return bits >= Long.SIZE ? 0 : high >>> bits;
  }

  /** The low word after a shift to the right by any distance. */
  private static long shiftRightSticky(long high, long low, int bits) {
    if (bits == 0) {
      return low;
    }
    if (bits >= Long.SIZE) {
      return shiftRightSticky(0, high, Math.min(bits - Long.SIZE, Long.SIZE - 1))
          | (low != 0 ? 1 : 0);
    }
    long lost = low << (Long.SIZE - bits);
    return high << (Long.SIZE - bits) | low >>> bits | (lost != 0 ? 1 : 0);
  }

  private static void store(long high, long low, long[] out, int at) {
    out[at] = low;
    out[at + 1] = high;
  }
}

package dev.rankwire.runtime.datatype;

/**
 * The x87 extended format, which is {@code long double} on x86-64. Its low word is a significand of
 * 64 bits, and its high word has a sign and an exponent in the low 16 bits, and then padding.
 * Binary128 has the same exponents, so it holds every such number exactly.
 */
public final class Float80 {
  private static final int MAX_EXPONENT = 0x7fff;

  /** What the fraction of a binary128 number has in its high word. */
  private static final int HIGH_BITS = 48;

  /** What that fraction has beyond this format's 63 bits. */
  private static final int EXTRA_BITS = 49;

  private Float80() {}

  /** The high word of the same number in binary128. */
  public static long widenedHigh(long high, long low) {
    return high << HIGH_BITS | (low & Long.MAX_VALUE) >>> (Long.SIZE - EXTRA_BITS);
  }

  /** The low word of the same number in binary128. */
  public static long widenedLow(long low) {
    return low << EXTRA_BITS;
  }

  /** Rounds the binary128 number in two slots, the low word first, to nearest with ties to even. */
  public static void narrow(long[] words, int at) {
    long low = words[at];
    long high = words[at + 1];
    long signAndExponent = high >>> HIGH_BITS;
    long fraction = (high << (Long.SIZE - EXTRA_BITS) | low >>> EXTRA_BITS) & Long.MAX_VALUE;
    long dropped = low & ((1L << EXTRA_BITS) - 1);
    long half = 1L << (EXTRA_BITS - 1);
    if ((signAndExponent & MAX_EXPONENT) == MAX_EXPONENT) {
      // A NaN must not become an infinity.
      fraction |= dropped != 0 ? 1 : 0;
    } else if (dropped > half || (dropped == half && (fraction & 1) != 0)) {
      fraction++;
      signAndExponent += fraction >>> (Long.SIZE - 1);
    }
    boolean normal = (signAndExponent & MAX_EXPONENT) != 0;
    words[at] = normal ? fraction | Long.MIN_VALUE : fraction;
    words[at + 1] = signAndExponent;
  }
}

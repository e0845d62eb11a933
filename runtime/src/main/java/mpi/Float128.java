package mpi;

import dev.rankwire.runtime.reduction.Binary128;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An IEEE 754 binary128 number, C's {@code __float128}: 113 bits, or about 34 decimal digits. Every
 * operation is correctly rounded, to nearest with ties to even. Instances are immutable, and
 * equality and order follow {@link Double}: -0 is below 0, and NaN equals itself.
 *
 * <p>In a buffer of {@code MPI.FLOAT128} a number is two longs, the low half first, in native byte
 * order. The index that {@code get} and {@code put} take counts numbers.
 */
public final class Float128 implements Comparable<Float128> {
  /** The size of a number in a buffer. */
  public static final int BYTES = 16;

  public static final Float128 ZERO = fromBits(0, 0);
  public static final Float128 ONE = valueOf(1L);
  public static final Float128 NaN = fromBits(Binary128.NAN, 0);
  public static final Float128 POSITIVE_INFINITY = fromBits(Binary128.INFINITY, 0);
  public static final Float128 NEGATIVE_INFINITY = POSITIVE_INFINITY.negate();

  /** The largest finite number, about 1.19E4932. */
  public static final Float128 MAX_VALUE = fromBits(Binary128.INFINITY - 1, -1);

  /** The smallest positive number, about 6E-4966. */
  public static final Float128 MIN_VALUE = fromBits(0, 1);

  /** Longer than the exact decimal form of any number, even with its leading zeros. */
  private static final int MAX_TEXT_LENGTH = 20_000;

  /** Beyond this power of ten, in either direction, everything overflows or vanishes. */
  private static final int DECIMAL_RANGE = 5000;

  private final long high;
  private final long low;

  private Float128(long high, long low) {
    this.high = high;
    this.low = low;
  }

  /** The number with this encoding. {@code high} has the sign and the exponent. */
  public static Float128 fromBits(long high, long low) {
    return new Float128(high, low);
  }

  /** The same value: every long is exact. */
  public static Float128 valueOf(long value) {
    return rounded(value < 0, 0, value < 0 ? -value : value, 0);
  }

  /** The same value: every double is exact. */
  public static Float128 valueOf(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? NaN : value > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY;
    }
    int exponent = Math.getExponent(value) - (Double.PRECISION - 1);
    long significand = (long) Math.scalb(Math.abs(value), -exponent);
    return rounded(Double.doubleToRawLongBits(value) < 0, 0, significand, exponent);
  }

  /** The nearest number. */
  public static Float128 valueOf(BigDecimal value) {
    boolean negative = value.signum() < 0;
    long magnitude = (long) value.precision() - value.scale();
    if (value.signum() == 0 || magnitude < -DECIMAL_RANGE) {
      return negative ? ZERO.negate() : ZERO;
    }
    if (magnitude > DECIMAL_RANGE) {
      return negative ? NEGATIVE_INFINITY : POSITIVE_INFINITY;
    }
    BigInteger power = BigInteger.TEN.pow(Math.abs(value.scale()));
    BigInteger digits = value.unscaledValue().abs();
    BigInteger numerator = value.scale() < 0 ? digits.multiply(power) : digits;
    BigInteger denominator = value.scale() < 0 ? BigInteger.ONE : power;
    // A quotient of 126 or 127 bits, whose last bit also says whether anything remained.
    int shift = 126 - numerator.bitLength() + denominator.bitLength();
    BigInteger[] division =
        numerator
            .shiftLeft(Math.max(shift, 0))
            .divideAndRemainder(denominator.shiftLeft(Math.max(-shift, 0)));
    long lowWord = division[0].longValue() | division[1].signum();
    return rounded(negative, division[0].shiftRight(Long.SIZE).longValue(), lowWord, -shift);
  }

  /**
   * The number nearest to a decimal such as {@code -1.25e-300}, or {@code NaN} or {@code Infinity}.
   *
   * @throws NumberFormatException if it is none of these, or longer than 20,000 characters
   */
  public static Float128 parse(String text) {
    if (text.length() > MAX_TEXT_LENGTH) {
      throw new NumberFormatException("a Float128 has at most " + MAX_TEXT_LENGTH + " characters");
    }
    String number = text.strip();
    return switch (number) {
      case "NaN" -> NaN;
      case "Infinity", "+Infinity" -> POSITIVE_INFINITY;
      case "-Infinity" -> NEGATIVE_INFINITY;
      default -> parseDecimal(number);
    };
  }

  /** Reads {@code array[2 * index]} and the long after it. */
  public static Float128 get(long[] array, int index) {
    int at = Math.multiplyExact(index, 2);
    return new Float128(array[at + 1], array[at]);
  }

  /** Reads a number, without moving the buffer's position. */
  public static Float128 get(LongBuffer buffer, int index) {
    int at = Math.multiplyExact(index, 2);
    return new Float128(buffer.get(at + 1), buffer.get(at));
  }

  /** Reads a number in native byte order, without moving the buffer's position. */
  public static Float128 get(ByteBuffer buffer, int index) {
    return get(wordsAt(buffer, index), 0);
  }

  /** Writes {@code array[2 * index]} and the long after it. */
  public void put(long[] array, int index) {
    int at = Math.multiplyExact(index, 2);
    array[at + 1] = high;
    array[at] = low;
  }

  /** Writes this number, without moving the buffer's position. */
  public void put(LongBuffer buffer, int index) {
    int at = Math.multiplyExact(index, 2);
    buffer.put(at + 1, high).put(at, low);
  }

  /** Writes this number in native byte order, without moving the buffer's position. */
  public void put(ByteBuffer buffer, int index) {
    put(wordsAt(buffer, index), 0);
  }

  /** The sign, the exponent and the upper 48 bits of the fraction. */
  public long highBits() {
    return high;
  }

  /** The lower 64 bits of the fraction. */
  public long lowBits() {
    return low;
  }

  public Float128 add(Float128 other) {
    long[] result = new long[2];
    Binary128.add(high, low, other.high, other.low, result, 0);
    return get(result, 0);
  }

  public Float128 subtract(Float128 other) {
    return add(other.negate());
  }

  public Float128 multiply(Float128 other) {
    long[] result = new long[2];
    Binary128.multiply(high, low, other.high, other.low, result, 0);
    return get(result, 0);
  }

  public Float128 negate() {
    return new Float128(high ^ Long.MIN_VALUE, low);
  }

  public Float128 abs() {
    return high < 0 ? negate() : this;
  }

  public boolean isNaN() {
    return Binary128.isNaN(high, low);
  }

  public boolean isFinite() {
    return Binary128.isFinite(high);
  }

  /** The nearest double. */
  public double doubleValue() {
    return Binary128.toDouble(high, low);
  }

  /**
   * The exact value.
   *
   * @throws ArithmeticException if it is infinite or NaN
   */
  public BigDecimal toBigDecimal() {
    if (!isFinite()) {
      throw new ArithmeticException(this + " has no decimal value");
    }
    if (Binary128.isZero(high, low)) {
      return BigDecimal.ZERO;
    }
    byte[] words =
        ByteBuffer.allocate(BYTES).putLong(Binary128.significandHigh(high)).putLong(low).array();
    BigInteger significand = new BigInteger(high < 0 ? -1 : 1, words);
    int exponent = Binary128.exponent(high) + significand.getLowestSetBit();
    BigInteger odd = significand.shiftRight(significand.getLowestSetBit());
    return exponent >= 0
        ? new BigDecimal(odd.shiftLeft(exponent))
        : new BigDecimal(odd.multiply(BigInteger.valueOf(5).pow(-exponent)), -exponent);
  }

  @Override
  public int compareTo(Float128 other) {
    return Binary128.compare(high, low, other.high, other.low);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Float128 number && compareTo(number) == 0;
  }

  @Override
  public int hashCode() {
    return isNaN() ? 0 : 31 * Long.hashCode(high) + Long.hashCode(low);
  }

  /**
   * The value rounded to the fewest digits that {@link #parse} turns back into this number, laid
   * out as a double is: {@code 0.1}, {@code 100.0}, {@code 1.5E-20}.
   */
  @Override
  public String toString() {
    if (!isFinite() || Binary128.isZero(high, low)) {
      return Double.toString(doubleValue());
    }
    BigDecimal exact = toBigDecimal();
    BigDecimal decimal;
    int precision = 0;
    do {
      decimal = exact.round(new MathContext(++precision, RoundingMode.HALF_EVEN));
    } while (!valueOf(decimal).equals(this));
    int exponent = decimal.precision() - decimal.scale() - 1;
    boolean plain = exponent >= -3 && exponent < 7;
    String digits =
        decimal.movePointLeft(plain ? 0 : exponent).stripTrailingZeros().toPlainString();
    return digits + (digits.contains(".") ? "" : ".0") + (plain ? "" : "E" + exponent);
  }

  private static Float128 parseDecimal(String number) {
    try {
      Float128 magnitude = valueOf(new BigDecimal(number).abs());
      return number.startsWith("-") ? magnitude.negate() : magnitude;
    } catch (NumberFormatException e) {
      throw new NumberFormatException("\"" + number + "\" is not a decimal number");
    }
  }

  private static Float128 rounded(boolean negative, long highWord, long lowWord, int exponent) {
    long[] result = new long[2];
    Binary128.round(negative, highWord, lowWord, exponent, result, 0);
    return get(result, 0);
  }

  private static LongBuffer wordsAt(ByteBuffer buffer, int index) {
    ByteBuffer bytes = buffer.slice(Math.multiplyExact(index, BYTES), BYTES);
    return bytes.order(ByteOrder.nativeOrder()).asLongBuffer();
  }
}

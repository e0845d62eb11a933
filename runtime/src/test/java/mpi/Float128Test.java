package mpi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Float128Test {
  /** Sums, products and conversions computed with GCC's {@code __float128}. */
  private static List<String> reference() throws IOException {
    try (InputStream in = Float128Test.class.getResourceAsStream("binary128.tsv")) {
      return new String(in.readAllBytes(), US_ASCII).lines().skip(1).toList();
    }
  }

  private static Float128 fromHex(String hex) {
    return hex.equals("nan")
        ? Float128.NaN
        : Float128.fromBits(
            HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
  }

  @Test
  void matchesEveryReferenceRow() throws IOException {
    assertThat(reference()).hasSize(1000);
    for (String row : reference()) {
      String[] fields = row.split("\t", -1);
      Float128 a = fromHex(fields[0]);
      Float128 b = fromHex(fields[1]);
      assertThat(a.add(b)).as("sum of %s", row).isEqualTo(fromHex(fields[2]));
      assertThat(a.multiply(b)).as("product of %s", row).isEqualTo(fromHex(fields[3]));
      assertThat(Double.doubleToRawLongBits(a.doubleValue()))
          .as("conversion of %s", row)
          .isEqualTo(HexFormat.fromHexDigitsToLong(fields[4]));
    }
  }

  @Test
  void agreesWithExactDecimalArithmetic() {
    Random random = new Random(128);
    for (int i = 0; i < 3000; i++) {
      Float128 a = nearOne(random);
      Float128 b = nearOne(random);
      BigDecimal x = a.toBigDecimal();
      BigDecimal y = b.toBigDecimal();
      assertThat(a.add(b)).isEqualTo(Float128.valueOf(x.add(y)));
      assertThat(a.subtract(b)).isEqualTo(Float128.valueOf(x.subtract(y)));
      assertThat(a.multiply(b)).isEqualTo(Float128.valueOf(x.multiply(y)));
      assertThat(Integer.signum(a.compareTo(b))).isEqualTo(x.compareTo(y));
      assertThat(a.doubleValue()).isEqualTo(x.doubleValue());
    }
  }

  /** Runs of zeros and ones make ties and long carries likely. */
  private static Float128 nearOne(Random random) {
    long exponent = 16383L + random.nextInt(-70, 70) / (1 + random.nextInt(2) * 40);
    long sign = random.nextBoolean() ? Long.MIN_VALUE : 0;
    return Float128.fromBits(sign | exponent << 48 | pattern(random) >>> 16, pattern(random));
  }

  private static long pattern(Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> -1L << random.nextInt(64);
      case 1 -> 1L << random.nextInt(64);
      case 2 -> 0;
      default -> random.nextLong();
    };
  }

  @Test
  void everyDoubleAndLongIsExact() {
    Random random = new Random(64);
    for (int i = 0; i < 2000; i++) {
      double value = Double.longBitsToDouble(random.nextLong() >> (i % 2 * random.nextInt(64)));
      assertThat(Double.compare(Float128.valueOf(value).doubleValue(), value)).isZero();
      long whole = i == 0 ? Long.MIN_VALUE : random.nextLong();
      assertThat(Float128.valueOf(whole).toBigDecimal().longValueExact()).isEqualTo(whole);
    }
  }

  @Test
  void printedNumbersParseBack() throws IOException {
    List<String> rows = reference();
    for (int i = 0; i < rows.size(); i += 10) {
      Float128 number = fromHex(rows.get(i).substring(0, 32));
      assertThat(Float128.parse(number.toString())).isEqualTo(number);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0.1, 3ffb999999999999999999999999999a, 0.1",
    "3.14159265358979323846264338327950288, 4000921fb54442d18469898cc51701b8,"
        + " 3.1415926535897932384626433832795028",
    "100, 40059000000000000000000000000000, 100.0",
    "-0, 80000000000000000000000000000000, -0.0",
    "1e7, 4016312d000000000000000000000000, 1.0E7",
    "6.5e-4966, 00000000000000000000000000000001, 6.0E-4966",
    "3.2e-4966, 00000000000000000000000000000000, 0.0",
    "1.2e4932, 7fff0000000000000000000000000000, Infinity",
    "-1e999999999, ffff0000000000000000000000000000, -Infinity",
    "NaN, nan, NaN"
  })
  void parsesAndPrints(String text, String bits, String printed) {
    assertThat(Float128.parse(text)).isEqualTo(fromHex(bits)).hasToString(printed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1,5", "--1", "0x1p3", "1e"})
  void refusesWhatIsNotANumber(String text) {
    assertThatThrownBy(() -> Float128.parse(text))
        .isInstanceOf(NumberFormatException.class)
        .hasMessage("\"" + text + "\" is not a decimal number");
  }

  @Test
  void refusesEndlessText() {
    assertThatThrownBy(() -> Float128.parse("1".repeat(20_001))).hasMessageContaining("at most");
  }

  @Test
  void hasOneLayoutInEveryBuffer() {
    Float128 tenth = Float128.parse("0.1");
    ByteBuffer bytes = ByteBuffer.allocate(2 * Float128.BYTES);
    tenth.put(bytes, 1);
    LongBuffer longs = bytes.duplicate().order(ByteOrder.nativeOrder()).asLongBuffer();
    long[] array = new long[4];
    longs.get(0, array);

    assertThat(array).containsExactly(0, 0, tenth.lowBits(), tenth.highBits());
    assertThat(List.of(Float128.get(bytes, 1), Float128.get(longs, 1), Float128.get(array, 1)))
        .containsOnly(tenth);
  }
}

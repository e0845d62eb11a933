package dev.rankwire.runtime.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactSumTest {
  private final Combiner combiner = new Combiner();

  private double sum(double... addends) {
    try (Arena arena = Arena.ofConfined()) {
      Region total = Region.of(arena.allocate(ExactSum.BYTES));
      Region next = Region.of(arena.allocate(ExactSum.BYTES));
      ExactSum.widen(addends[0], total.address());
      for (int i = 1; i < addends.length; i++) {
        ExactSum.widen(addends[i], next.address());
        combiner.combine(Reduction.ACCUMULATOR_SUM, next, total);
      }
      return ExactSum.narrow(total.address());
    }
  }

  @Test
  void isTheExactSumRoundedOnce() {
    Random random = new Random(53);
    for (int trial = 0; trial < 3000; trial++) {
      int centre = random.nextInt(-1100, 1024);
      int spread = 1 << random.nextInt(11);
      double[] addends = new double[random.nextInt(2, 9)];
      for (int i = 0; i < addends.length; i++) {
        double significand = random.nextBoolean() ? random.nextDouble(-1, 1) : 0.5;
        boolean cancels = i > 0 && random.nextInt(4) == 0;
        addends[i] =
            cancels ? -addends[i - 1] : Math.scalb(significand, centre - random.nextInt(spread));
      }
      BigDecimal exact =
          Arrays.stream(addends).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
      assertThat(sum(addends)).as(Arrays.toString(addends)).isEqualTo(exact.doubleValue());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1e308 1e308 -1e308, 1e308",
    "1e308 1e308, Infinity",
    "1 0x1p-53, 1",
    "1 0x1p-53 4.9e-324, 0x1.0000000000001p0",
    "1e300 4.9e-324 -1e300, 4.9e-324",
    "-0.0 -0.0, -0.0",
    "-0.0 0.0, 0.0",
    "-1 1, 0.0",
    "-Infinity 1, -Infinity",
    "Infinity -Infinity, NaN",
    "NaN 1, NaN"
  })
  void followsIeeeAtTheEdges(String addends, String expected) {
    double[] values = Arrays.stream(addends.split(" ")).mapToDouble(Double::parseDouble).toArray();
    assertThat(Double.toHexString(sum(values)))
        .isEqualTo(Double.toHexString(Double.parseDouble(expected)));
  }
}

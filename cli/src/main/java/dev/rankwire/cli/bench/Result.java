package dev.rankwire.cli.bench;

import java.math.BigDecimal;
import java.math.MathContext;

/** One figure, in its benchmark's unit. */
record Result(Benchmark benchmark, int bytes, double value) {
  /** Four significant digits, with no exponent and in no locale's style. */
  String figure() {
    return BigDecimal.valueOf(value).round(new MathContext(4)).toPlainString();
  }
}

package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.datatype.Float80;

/** Operations on numbers of 16 bytes. Each is two slots of a long array, the low word first. */
final class WideLoops {
  private WideLoops() {}

  static void apply(
      Operator operator, Operand operand, long[] a, long[] b, long[] out, int from, int to) {
    boolean x87 = operand == Operand.FLOAT80 || operand == Operand.FLOAT80_COMPLEX;
    if (operand == Operand.INT128) {
      for (int i = from; i < to; i += 2) {
        integer(operator, a[i + 1], a[i], b[i + 1], b[i], out, i);
      }
    } else if (operator == Operator.PROD && operand.family() == Operand.Family.COMPLEX) {
      multiplyComplex(x87, a, b, out, from, to);
    } else {
      for (int i = from; i < to; i += 2) {
        real(operator, x87, a, i, b, i, out, i);
      }
    }
  }

  private static void multiplyComplex(
      boolean x87, long[] a, long[] b, long[] out, int from, int to) {
    long[] products = new long[8];
    for (int i = from; i < to; i += 4) {
      real(Operator.PROD, x87, a, i, b, i, products, 0);
      real(Operator.PROD, x87, a, i + 2, b, i + 2, products, 2);
      real(Operator.PROD, x87, a, i, b, i + 2, products, 4);
      real(Operator.PROD, x87, a, i + 2, b, i, products, 6);
      // The product of the imaginary parts changes its sign.
      products[3] ^= x87 ? 1L << 15 : Long.MIN_VALUE;
      real(Operator.SUM, x87, products, 0, products, 2, out, i);
      real(Operator.SUM, x87, products, 4, products, 6, out, i + 2);
    }
  }

  private static void real(
      Operator operator, boolean x87, long[] a, int i, long[] b, int j, long[] out, int at) {
    long aHigh = x87 ? Float80.widenedHigh(a[i + 1], a[i]) : a[i + 1];
    long aLow = x87 ? Float80.widenedLow(a[i]) : a[i];
    long bHigh = x87 ? Float80.widenedHigh(b[j + 1], b[j]) : b[j + 1];
    long bLow = x87 ? Float80.widenedLow(b[j]) : b[j];
    switch (operator) {
      case SUM -> Binary128.add(aHigh, aLow, bHigh, bLow, x87, out, at);
      case PROD -> Binary128.multiply(aHigh, aLow, bHigh, bLow, x87, out, at);
      default -> Binary128.extreme(operator == Operator.MAX, aHigh, aLow, bHigh, bLow, out, at);
    }
    if (x87) {
      Float80.narrow(out, at);
    }
  }

  private static void integer(
      Operator operator, long aHigh, long aLow, long bHigh, long bLow, long[] out, int at) {
    boolean x = (aHigh | aLow) != 0;
    boolean y = (bHigh | bLow) != 0;
    boolean aIsLarger = aHigh != bHigh ? aHigh > bHigh : Long.compareUnsigned(aLow, bLow) > 0;
    boolean takeA = aIsLarger == (operator == Operator.MAX);
    switch (operator) {
      case SUM -> store(aHigh + bHigh + Binary128.carry(aLow + bLow, aLow), aLow + bLow, out, at);
      case PROD ->
          store(
              aHigh * bLow + aLow * bHigh + Math.unsignedMultiplyHigh(aLow, bLow),
              aLow * bLow,
              out,
              at);
      case MAX, MIN -> store(takeA ? aHigh : bHigh, takeA ? aLow : bLow, out, at);
      case BAND -> store(aHigh & bHigh, aLow & bLow, out, at);
      case BOR -> store(aHigh | bHigh, aLow | bLow, out, at);
      case BXOR -> store(aHigh ^ bHigh, aLow ^ bLow, out, at);
      case LAND -> store(0, x && y ? 1 : 0, out, at);
      case LOR -> store(0, x || y ? 1 : 0, out, at);
      case LXOR -> store(0, x != y ? 1 : 0, out, at);
      default -> throw new IllegalArgumentException(operator.name());
    }
  }

  private static void store(long high, long low, long[] out, int at) {
    out[at] = low;
    out[at + 1] = high;
  }
}

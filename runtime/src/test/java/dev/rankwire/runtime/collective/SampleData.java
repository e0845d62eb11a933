package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Operand;
import dev.rankwire.runtime.reduction.Operator;
import dev.rankwire.runtime.reduction.Reduction;
import dev.rankwire.runtime.reduction.SerialModel;
import dev.rankwire.runtime.reduction.Storage;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A type of data: how to make some, its reduction, and the serial result of that reduction. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
record SampleData(
    Reduction reduction,
    Element element,
    BiFunction<Random, Integer, byte[]> generator,
    Function<List<byte[]>, byte[]> serial) {
  private static final List<SerialModel> PREDEFINED =
      SerialModel.all().stream().filter(SampleData::isOrderFree).toList();

  static SampleData any(Random random) {
    return switch (random.nextInt(8)) {
      case 0, 1 -> matrices();
      case 2 -> exactSum();
      case 3, 4 -> of(new SerialModel(Operator.SUM, Operand.DOUBLE));
      default -> of(PREDEFINED.get(random.nextInt(PREDEFINED.size())));
    };
  }

  static SampleData of(SerialModel model) {
    return new SampleData(
        model.reduction(),
        model.element(),
        model::random,
        operands -> operands.stream().reduce(model::combine).orElseThrow());
  }

  /** Sums of bytes, with a model that is cheap enough for long vectors. */
  static SampleData byteSums() {
    return new SampleData(
        Reduction.of(Operator.SUM, Operand.BYTE),
        Element.BYTE,
        (random, items) -> {
          byte[] bytes = new byte[items];
          new SplittableRandom(random.nextLong()).nextBytes(bytes);
          return bytes;
        },
        operands -> {
          byte[] sums = new byte[operands.getFirst().length];
          for (byte[] operand : operands) {
            for (int i = 0; i < sums.length; i++) {
              sums[i] += operand[i];
            }
          }
          return sums;
        });
  }

  /** Products of triangular 2 by 2 matrices of ints: not commutative, and 12 bytes an item. */
  static SampleData matrices() {
    Reduction product =
        Reduction.user(
            (in, inOut) -> {
              byte[] result = multiply(Storage.content(in), Storage.content(inOut));
              Region.of(result).copyTo(0, inOut, 0, result.length);
            },
            12,
            false);
    return new SampleData(
        product,
        Element.INT,
        (random, items) -> {
          ByteBuffer out = ordered(new byte[items * 12]);
          random.ints(items * 3L).forEach(value -> out.putInt(value | 1));
          return out.array();
        },
        operands -> operands.stream().reduce(SampleData::multiply).orElseThrow());
  }

  /** Doubles of such different sizes that any rounding on the way would show. */
  static SampleData exactSum() {
    return new SampleData(
        Reduction.of(Operator.EXACT_SUM, Operand.DOUBLE),
        Element.DOUBLE,
        (random, items) -> {
          ByteBuffer out = ordered(new byte[items * Double.BYTES]);
          while (out.hasRemaining()) {
            out.putDouble(Math.scalb((double) random.nextLong(), random.nextInt(8)));
          }
          return out.array();
        },
        SampleData::sumExactly);
  }

  int unit() {
    return (int) reduction.unitBytes();
  }

  private static boolean isOrderFree(SerialModel model) {
    // A zero in a complex product takes its sign from the order of the factors, and a product of
    // many outgrows the 11 bits of binary16.
    return model.operator() != Operator.PROD
        || !(model.operand().name().endsWith("COMPLEX") || model.operand() == Operand.FLOAT16);
  }

  private static byte[] multiply(byte[] left, byte[] right) {
    ByteBuffer a = ordered(left);
    ByteBuffer b = ordered(right);
    ByteBuffer out = ordered(new byte[left.length]);
    for (int at = 0; at < left.length; at += 12) {
      out.putInt(a.getInt(at) * b.getInt(at));
      out.putInt(a.getInt(at) * b.getInt(at + 4) + a.getInt(at + 4) * b.getInt(at + 8));
      out.putInt(a.getInt(at + 8) * b.getInt(at + 8));
    }
    return out.array();
  }

  private static byte[] sumExactly(List<byte[]> operands) {
    ByteBuffer out = ordered(new byte[operands.getFirst().length]);
    while (out.hasRemaining()) {
      BigDecimal sum = BigDecimal.ZERO;
      for (byte[] operand : operands) {
        sum = sum.add(new BigDecimal(ordered(operand).getDouble(out.position())));
      }
      out.putDouble(sum.doubleValue());
    }
    return out.array();
  }

  private static ByteBuffer ordered(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}

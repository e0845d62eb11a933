package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.memory.Element;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import mpi.Float128;

/**
 * A predefined reduction, worked one item at a time on small whole numbers. Those add and multiply
 * exactly in every floating type, so the result does not depend on the order of operations.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
public record SerialModel(Operator operator, Operand operand) {
  public static List<SerialModel> all() {
    List<SerialModel> models = new ArrayList<>();
    for (Operator operator : Operator.values()) {
      for (Operand operand : Operand.values()) {
        if (operator.fits(operand.family())) {
          models.add(new SerialModel(operator, operand));
        }
      }
    }
    return models;
  }

  public Reduction reduction() {
    return Reduction.of(operator, operand);
  }

  public Element element() {
    return operand.element();
  }

  public byte[] random(Random random, int items) {
    ByteBuffer out = ordered(new byte[items * operand.bytes()]);
    for (int i = 0; i < items; i++) {
      if (operand.family() == Operand.Family.LOGICAL) {
        put(out, random.nextInt(2), 0);
      } else if (operand == Operand.INT128) {
        put(out, random.nextInt(-3, 4), 0);
      } else if (operand.family() == Operand.Family.INTEGER) {
        put(out, random.nextInt(4) == 0 ? 0 : random.nextLong(), 0);
      } else if (operand.family() == Operand.Family.COMPLEX) {
        // On an axis a product's zero could take either sign, so only sums go there.
        put(out, random.nextInt(1, 3) * 2L, operator == Operator.PROD ? 1 : random.nextInt(3));
      } else {
        put(out, random.nextInt(1, 4) * (random.nextBoolean() ? 1L : -1L), random.nextInt(-5, 5));
      }
    }
    return out.array();
  }

  public byte[] combine(byte[] left, byte[] right) {
    ByteBuffer a = ordered(left);
    ByteBuffer b = ordered(right);
    ByteBuffer out = ordered(new byte[left.length]);
    while (out.hasRemaining()) {
      long x = first(a);
      long xSecond = second(a);
      long y = first(b);
      long ySecond = second(b);
      long value = combine(x, y);
      if (operand.family() == Operand.Family.PAIR) {
        put(out, value, x == y ? Math.min(xSecond, ySecond) : value == x ? xSecond : ySecond);
      } else if (operator == Operator.PROD) {
        put(out, value - xSecond * ySecond, x * ySecond + xSecond * y);
      } else {
        put(out, value, xSecond + ySecond);
      }
    }
    return out.array();
  }

  private long combine(long x, long y) {
    return switch (operator) {
      case SUM -> x + y;
      case PROD -> x * y;
      case MAX, MAXLOC -> isLess(y, x) ? x : y;
      case MIN, MINLOC -> isLess(x, y) ? x : y;
      case BAND -> x & y;
      case BOR -> x | y;
      case BXOR -> x ^ y;
      case LAND -> x != 0 && y != 0 ? 1 : 0;
      case LOR -> x != 0 || y != 0 ? 1 : 0;
      case LXOR -> (x != 0) != (y != 0) ? 1 : 0;
      case REPLACE, NO_OP, EXACT_SUM -> throw new AssertionError(operator);
    };
  }

  private boolean isLess(long x, long y) {
    return operand == Operand.UNSIGNED_LONG ? Long.compareUnsigned(x, y) < 0 : x < y;
  }

  private long first(ByteBuffer in) {
    return switch (operand) {
      case BYTE, BOOLEAN -> in.get();
      case UNSIGNED_BYTE -> Byte.toUnsignedLong(in.get());
      case UNSIGNED_INT -> Integer.toUnsignedLong(in.getInt());
      case CHAR, UNSIGNED_SHORT -> in.getChar();
      case INT128 -> new long[] {in.getLong(), in.getLong()}[0];
      case FLOAT16, FLOAT16_COMPLEX -> (long) Float.float16ToFloat(in.getShort());
      case FLOAT80, FLOAT80_COMPLEX, FLOAT80_INT -> {
        long significand = in.getLong();
        long top = in.getLong();
        long magnitude = significand >>> (16383 + 63 - (top & 0x7fff));
        yield (top & 0x8000) == 0 ? magnitude : -magnitude;
      }
      case SHORT, SHORT_INT -> in.getShort();
      case INT, INT2, LOGICAL -> in.getInt();
      case LONG, LONG_INT, UNSIGNED_LONG -> in.getLong();
      case FLOAT, FLOAT_COMPLEX, FLOAT_INT, FLOAT2 -> (long) in.getFloat();
      case DOUBLE, DOUBLE_COMPLEX, DOUBLE_INT, DOUBLE2 -> (long) in.getDouble();
      case FLOAT128, FLOAT128_COMPLEX, FLOAT128_INT -> {
        BigDecimal value = Float128.get(new long[] {in.getLong(), in.getLong()}, 0).toBigDecimal();
        yield value.longValueExact();
      }
    };
  }

  private long second(ByteBuffer in) {
    return switch (operand.family()) {
      case PAIR -> isTwins() ? first(in) : in.getInt();
      case COMPLEX -> first(in);
      default -> 0;
    };
  }

  private void put(ByteBuffer out, long value, long second) {
    put(out, value);
    if (operand.family() == Operand.Family.COMPLEX || isTwins()) {
      put(out, second);
    } else if (operand.family() == Operand.Family.PAIR) {
      out.putInt((int) second);
    }
  }

  private boolean isTwins() {
    return operand == Operand.FLOAT2 || operand == Operand.DOUBLE2;
  }

  private void put(ByteBuffer out, long value) {
    switch (operand) {
      case BYTE, BOOLEAN, UNSIGNED_BYTE -> out.put((byte) value);
      case INT128 -> out.putLong(value).putLong(value >> 63);
      case FLOAT16, FLOAT16_COMPLEX -> out.putShort(Float.floatToFloat16((float) value));
      case FLOAT80, FLOAT80_COMPLEX, FLOAT80_INT -> {
        int zeros = Long.numberOfLeadingZeros(Math.abs(value));
        out.putLong(Math.abs(value) << zeros)
            .putLong(value == 0 ? 0 : (value < 0 ? 0x8000 : 0) + 16383 + 63 - zeros);
      }
      case CHAR, SHORT, SHORT_INT, UNSIGNED_SHORT -> out.putShort((short) value);
      case INT, INT2, LOGICAL, UNSIGNED_INT -> out.putInt((int) value);
      case LONG, LONG_INT, UNSIGNED_LONG -> out.putLong(value);
      case FLOAT, FLOAT_COMPLEX, FLOAT_INT, FLOAT2 -> out.putFloat((float) value);
      case DOUBLE, DOUBLE_COMPLEX, DOUBLE_INT, DOUBLE2 -> out.putDouble((double) value);
      case FLOAT128, FLOAT128_COMPLEX, FLOAT128_INT ->
          out.putLong(Float128.valueOf(value).lowBits())
              .putLong(Float128.valueOf(value).highBits());
    }
  }

  private static ByteBuffer ordered(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}

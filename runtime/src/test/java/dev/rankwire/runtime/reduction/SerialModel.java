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
      case MAX, MAXLOC -> x > y ? x : y;
      case MIN, MINLOC -> x < y ? x : y;
      case BAND -> x & y;
      case BOR -> x | y;
      case BXOR -> x ^ y;
      case LAND -> x != 0 && y != 0 ? 1 : 0;
      case LOR -> x != 0 || y != 0 ? 1 : 0;
      case LXOR -> (x != 0) != (y != 0) ? 1 : 0;
      case REPLACE, NO_OP, EXACT_SUM -> throw new AssertionError(operator);
    };
  }

  private long first(ByteBuffer in) {
    return switch (operand) {
      case BYTE, BOOLEAN -> in.get();
      case CHAR -> in.getChar();
      case SHORT, SHORT_INT -> in.getShort();
      case INT, INT2 -> in.getInt();
      case LONG, LONG_INT -> in.getLong();
      case FLOAT, FLOAT_COMPLEX, FLOAT_INT -> (long) in.getFloat();
      case DOUBLE, DOUBLE_COMPLEX, DOUBLE_INT -> (long) in.getDouble();
      case FLOAT128 -> {
        BigDecimal value = Float128.get(new long[] {in.getLong(), in.getLong()}, 0).toBigDecimal();
        yield value.longValueExact();
      }
    };
  }

  private long second(ByteBuffer in) {
    return switch (operand.family()) {
      case PAIR -> in.getInt();
      case COMPLEX -> first(in);
      default -> 0;
    };
  }

  private void put(ByteBuffer out, long value, long second) {
    put(out, value);
    if (operand.family() == Operand.Family.PAIR) {
      out.putInt((int) second);
    } else if (operand.family() == Operand.Family.COMPLEX) {
      put(out, second);
    }
  }

  private void put(ByteBuffer out, long value) {
    switch (operand) {
      case BYTE, BOOLEAN -> out.put((byte) value);
      case CHAR, SHORT, SHORT_INT -> out.putShort((short) value);
      case INT, INT2 -> out.putInt((int) value);
      case LONG, LONG_INT -> out.putLong(value);
      case FLOAT, FLOAT_COMPLEX, FLOAT_INT -> out.putFloat((float) value);
      case DOUBLE, DOUBLE_COMPLEX, DOUBLE_INT -> out.putDouble((double) value);
      case FLOAT128 ->
          out.putLong(Float128.valueOf(value).lowBits())
              .putLong(Float128.valueOf(value).highBits());
    }
  }

  private static ByteBuffer ordered(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}

package dev.rankwire.runtime.datatype;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.NativeMemory;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Values in external32, the standard's portable format: big-endian, with four bytes for C's {@code
 * long}, two for {@code wchar_t}, and binary128 for {@code long double}.
 */
public final class ExternalValues {
  private static final ValueLayout.OfChar CHAR =
      ValueLayout.JAVA_CHAR_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

  private ExternalValues() {}

  /** The size of a value that is no pair. */
  public static int bytesOf(BasicType basic) {
    return switch (basic) {
      case C_LONG, C_UNSIGNED_LONG, WCHAR -> basic.bytes() / 2;
      default -> basic.bytes();
    };
  }

  /**
   * Fills {@code external} from {@code memory} if it is {@code writing}, or else the reverse.
   *
   * @throws MpiFailure if a value does not fit
   */
  public static void convert(
      BasicType basic, long count, long memory, long external, boolean writing) {
    long bytes = count * basic.bytes();
    switch (basic) {
      case C_LONG, C_UNSIGNED_LONG, WCHAR -> {
        for (long at = 0; at < bytes; at += basic.bytes()) {
          if (writing) {
            shorten(basic, memory + at, external + at / 2);
          } else {
            lengthen(basic, memory + at, external + at / 2);
          }
        }
      }
      case FLOAT80, FLOAT80_COMPLEX -> convertFloat80(bytes, memory, external, writing);
      default -> {
        long to = writing ? external : memory;
        NativeMemory.copy(writing ? memory : external, to, bytes);
        if (ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN) {
          reverse(to, bytes, basic.width());
        }
      }
    }
  }

  /** Reverses the byte order of each number of {@code width} bytes. */
  static void reverse(long address, long bytes, int width) {
    for (long number = address; width > 1 && number < address + bytes; number += width) {
      for (long low = number, high = number + width - 1; low < high; low++, high--) {
        byte kept = ALL.get(ValueLayout.JAVA_BYTE, low);
        ALL.set(ValueLayout.JAVA_BYTE, low, ALL.get(ValueLayout.JAVA_BYTE, high));
        ALL.set(ValueLayout.JAVA_BYTE, high, kept);
      }
    }
  }

  private static void shorten(BasicType basic, long memory, long external) {
    long value;
    if (basic == BasicType.WCHAR) {
      value = NativeMemory.getInt(memory);
      ALL.set(CHAR, external, (char) value);
    } else {
      value = NativeMemory.getLong(memory);
      ALL.set(INT, external, (int) value);
    }
    if (shortValue(basic, external) != value) {
      throw new MpiFailure(
          ErrorClass.CONVERSION,
          "external32 gives a %s %d bytes, which cannot hold %d; use a datatype such as MPI_INT64_T"
              .formatted(basic, bytesOf(basic), value));
    }
  }

  private static void lengthen(BasicType basic, long memory, long external) {
    if (basic == BasicType.WCHAR) {
      NativeMemory.putInt(memory, (int) shortValue(basic, external));
    } else {
      NativeMemory.putLong(memory, shortValue(basic, external));
    }
  }

  private static long shortValue(BasicType basic, long external) {
    return switch (basic) {
      case WCHAR -> ALL.get(CHAR, external);
      case C_LONG -> ALL.get(INT, external);
      default -> Integer.toUnsignedLong(ALL.get(INT, external));
    };
  }

  private static void convertFloat80(long bytes, long memory, long external, boolean writing) {
    long[] words = new long[2];
    for (long low = 0, high = Long.BYTES; low < bytes; low += 16, high += 16) {
      if (writing) {
        long significand = NativeMemory.getLong(memory + low);
        long exponent = NativeMemory.getLong(memory + high);
        ALL.set(LONG, external + low, Float80.widenedHigh(exponent, significand));
        ALL.set(LONG, external + high, Float80.widenedLow(significand));
      } else {
        words[0] = ALL.get(LONG, external + high);
        words[1] = ALL.get(LONG, external + low);
        Float80.narrow(words, 0);
        NativeMemory.putLong(memory + low, words[0]);
        NativeMemory.putLong(memory + high, words[1]);
      }
    }
  }
}

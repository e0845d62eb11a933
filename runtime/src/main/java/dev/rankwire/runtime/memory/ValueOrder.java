package dev.rankwire.runtime.memory;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/**
 * The byte order of the values in a buffer or a message. Messages and windows move bytes as they
 * are, so there values may move only between buffers of one order.
 */
@SuppressWarnings("EnumOrdinal") // Regions and frames keep it in two bits.
public enum ValueOrder {
  /** First, so that its code is 0. */
  NATIVE,
  /** Values of several bytes, in a {@code ByteBuffer} that is not in native order. */
  FOREIGN,
  /** Single bytes in such a buffer, or no bytes at all. It goes with either order. */
  ANY,
  /** Both orders together, which is an error. */
  MIXED;

  public static final int BITS = 2;

  private static final ValueOrder[] BY_CODE = values();

  /** From the lowest {@link #BITS} of a number. */
  public static ValueOrder of(int code) {
    return code == 0 ? NATIVE : BY_CODE[code & ((1 << BITS) - 1)];
  }

  public int code() {
    return ordinal();
  }

  /** The order of a transfer between this and another. */
  public ValueOrder and(ValueOrder other) {
    if (this == other || other == ANY) {
      return this;
    }
    return this == ANY ? other : MIXED;
  }

  public boolean conflictsWith(ValueOrder other) {
    return and(other) == MIXED;
  }

  /** The error for values that would move between {@code sides} of different orders. */
  public static MpiFailure conflict(String sides) {
    return refusal(sides + " differ in byte order, because one is a ByteBuffer in foreign order");
  }

  /** The error for a {@code use} that has to read or make values. */
  public static MpiFailure needsNative(String use) {
    return refusal(use + " needs a buffer in native byte order");
  }

  /**
   * Throws unless the order of the items is certain enough to convert them. That of a quadruple is
   * not, because {@code Float128.put} writes native order into any buffer.
   */
  public static void checkConvertible(Region items, boolean holdsFloat128) {
    if (holdsFloat128 && items.order() == FOREIGN && items.size() > 0) {
      throw needsNative("converting FLOAT128 values");
    }
  }

  private static MpiFailure refusal(String what) {
    return new MpiFailure(
        ErrorClass.BUFFER,
        what
            + "; make it with MPI.newByteBuffer or its kin, or call order(ByteOrder.nativeOrder())"
            + " on the ByteBuffer before filling or viewing it, and again on each slice() or duplicate()");
  }
}

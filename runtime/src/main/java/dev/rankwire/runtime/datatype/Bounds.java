package dev.rankwire.runtime.datatype;

import org.jspecify.annotations.Nullable;

/** A lower and an upper bound in bytes. Arithmetic on spans throws when it overflows. */
record Bounds(long low, long high) {
  long length() {
    return Math.subtractExact(high, low);
  }

  /** The bounds of {@code count} copies, the first at {@code start}. The count is positive. */
  Bounds repeated(long start, long count, long stride) {
    long last = Math.multiplyExact(count - 1, stride);
    return new Bounds(
        Math.addExact(Math.addExact(low, start), Math.min(0, last)),
        Math.addExact(Math.addExact(high, start), Math.max(0, last)));
  }

  Bounds union(@Nullable Bounds other) {
    return other == null ? this : new Bounds(Math.min(low, other.low), Math.max(high, other.high));
  }
}

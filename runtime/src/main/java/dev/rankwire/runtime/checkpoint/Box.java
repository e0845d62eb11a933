package dev.rankwire.runtime.checkpoint;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A range of indices in each dimension of a row-major array. The last dimension counts bytes, so
 * that untyped memory can stand for an array of any type.
 */
final class Box {
  static final int MAX_DIMENSIONS = 8;

  private final long[] starts;
  private final long[] lengths;

  /** Keeps the arrays, which must not change. */
  Box(long[] starts, long[] lengths) {
    this.starts = starts;
    this.lengths = lengths;
  }

  static Box whole(long... lengths) {
    return new Box(new long[lengths.length], lengths);
  }

  /** The reverse of {@link #writeTo}. */
  static Box readFrom(long[] numbers, int at, int dimensions) {
    return new Box(
        Arrays.copyOfRange(numbers, at, at + dimensions),
        Arrays.copyOfRange(numbers, at + dimensions, at + 2 * dimensions));
  }

  /** Writes two numbers for each dimension. */
  void writeTo(long[] numbers, int at) {
    System.arraycopy(starts, 0, numbers, at, starts.length);
    System.arraycopy(lengths, 0, numbers, at + starts.length, lengths.length);
  }

  int dimensions() {
    return starts.length;
  }

  long start(int dimension) {
    return starts[dimension];
  }

  long length(int dimension) {
    return lengths[dimension];
  }

  /** Throws {@link ArithmeticException} if a long cannot count them. */
  long bytes() {
    long bytes = 1;
    for (long length : lengths) {
      bytes = Math.multiplyExact(bytes, length);
    }
    return bytes;
  }

  /** Whether {@code part} is a box inside this one, which starts at 0. Its numbers may be any. */
  boolean holds(Box part) {
    for (int d = 0; d < starts.length; d++) {
      if (part.starts[d] < 0
          || part.lengths[d] < 0
          || part.starts[d] > lengths[d]
          || part.lengths[d] > lengths[d] - part.starts[d]) {
        return false;
      }
    }
    return true;
  }

  Box intersection(Box other) {
    long[] first = new long[starts.length];
    long[] common = new long[starts.length];
    for (int d = 0; d < starts.length; d++) {
      first[d] = Math.max(starts[d], other.starts[d]);
      long end = Math.min(starts[d] + lengths[d], other.starts[d] + other.lengths[d]);
      common[d] = Math.max(0, end - first[d]);
    }
    return new Box(first, common);
  }

  /** Where byte {@code index} of {@code part} lies among the bytes of this box, which holds it. */
  long offsetOf(Box part, long index) {
    long offset = 0;
    long stride = 1;
    long rest = index;
    for (int d = starts.length - 1; d >= 0; d--) {
      offset += (part.starts[d] - starts[d] + rest % part.lengths[d]) * stride;
      rest /= part.lengths[d];
      stride *= lengths[d];
    }
    return offset;
  }

  /** The length of the equal runs in which {@code part} lies among the bytes of this box. */
  long runBytesOf(Box part) {
    int d = starts.length - 1;
    long bytes = part.lengths[d];
    while (d > 0 && part.lengths[d] == lengths[d]) {
      bytes *= part.lengths[--d];
    }
    return bytes;
  }

  /** The lengths as a program counts them, such as "200 x 50". */
  String shape(int elementBytes) {
    StringBuilder text = new StringBuilder();
    int last = lengths.length - 1;
    for (int d = 0; d < last; d++) {
      text.append(lengths[d]).append(" x ");
    }
    return lengths[last] % elementBytes == 0
        ? text.append(lengths[last] / elementBytes).toString()
        : text.append(lengths[last]).append(" bytes").toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Box box
        && Arrays.equals(starts, box.starts)
        && Arrays.equals(lengths, box.lengths);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(starts) + Arrays.hashCode(lengths);
  }
}

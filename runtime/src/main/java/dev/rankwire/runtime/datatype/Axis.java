package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/**
 * The indices chosen along one dimension of an array: {@code blocks} whole blocks, {@code stride}
 * apart from {@code first} on, and then {@code rest} indices of one more.
 */
public record Axis(long length, long first, long blocks, long blockLength, long stride, long rest) {
  /** One dimension of a subarray. */
  public static Axis range(long length, long start, long count) {
    if (length < 1 || start < 0 || count < 0 || count > length - start) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "%d indices from %d on do not fit a dimension of %d".formatted(count, start, length));
    }
    return new Axis(length, start, 1, count, 0, 0);
  }

  /** What process {@code position} gets in a block-cyclic distribution over {@code processes}. */
  public static Axis blockCyclic(long length, long blockLength, int processes, int position) {
    if (length < 1 || blockLength < 1) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a dimension (%d) and its block length (%d) must be positive"
              .formatted(length, blockLength));
    }
    long first = Math.multiplyExact(blockLength, position);
    long stride = Math.multiplyExact(blockLength, processes);
    long blocks = Math.max(0, Math.floorDiv(length - first - blockLength, stride) + 1);
    long rest = Math.max(0, length - first - blocks * stride);
    return new Axis(length, first, blocks, blockLength, stride, rest);
  }
}

package dev.rankwire.runtime.checkpoint;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A buffer, and what it holds. Any but a block counts as the whole of an array of one dimension.
 *
 * @param array the global array
 * @param block the part of it that this rank saves and restores
 * @param withHalo the indices that the buffer spans, which may reach beyond the array
 */
public record RegisteredBuffer(Region region, Kind kind, Box array, Box block, Box withHalo) {
  enum Kind {
    /** One rank's own, which only the same rank of as many can restore. */
    LOCAL,
    /** The same on every rank. */
    SHARED,
    BLOCK
  }

  public static RegisteredBuffer local(Region region) {
    return whole(region, Kind.LOCAL);
  }

  public static RegisteredBuffer shared(Region region) {
    return whole(region, Kind.SHARED);
  }

  /** All numbers count the buffer's elements. */
  public static RegisteredBuffer block(
      Region region,
      long @Nullable [] sizes,
      long @Nullable [] subsizes,
      long @Nullable [] starts,
      long @Nullable [] halo) {
    if (sizes == null
        || subsizes == null
        || starts == null
        || halo == null
        || sizes.length < 1
        || sizes.length > Box.MAX_DIMENSIONS
        || subsizes.length != sizes.length
        || starts.length != sizes.length
        || halo.length != sizes.length) {
      throw new MpiFailure(
          ErrorClass.DIMS,
          "a block has from 1 to %d dimensions, and its sizes, subsizes, starts and halo need a number for each"
              .formatted(Box.MAX_DIMENSIONS));
    } else if (!Box.whole(sizes).holds(new Box(starts, subsizes))
        || Arrays.stream(halo).anyMatch(width -> width < 0)) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a block of %s from %s must lie inside its array of %s, and no number, nor one of its halo %s, may be negative"
              .formatted(
                  Arrays.toString(subsizes),
                  Arrays.toString(starts),
                  Arrays.toString(sizes),
                  Arrays.toString(halo)));
    }
    try {
      return checkedBlock(region, sizes, subsizes, starts, halo);
    } catch (ArithmeticException e) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "an array of %s, or its block with the halo, has 2^63 bytes or more"
              .formatted(Arrays.toString(sizes)),
          e);
    }
  }

  boolean isGlobal() {
    return kind != Kind.LOCAL;
  }

  /** What a rank writes: of a shared value, only rank 0 writes anything. */
  Box savedBy(int rank) {
    return kind == Kind.SHARED && rank != 0 ? Box.whole(0) : block;
  }

  int elementBytes() {
    return region.element().bytes();
  }

  private static RegisteredBuffer whole(Region region, Kind kind) {
    Box all = Box.whole(region.size());
    return new RegisteredBuffer(region, kind, all, all, all);
  }

  private static RegisteredBuffer checkedBlock(
      Region region, long[] sizes, long[] subsizes, long[] starts, long[] halo) {
    int element = region.element().bytes();
    long[] first = new long[sizes.length];
    long[] spanned = new long[sizes.length];
    for (int d = 0; d < sizes.length; d++) {
      first[d] = starts[d] - halo[d];
      spanned[d] = Math.addExact(subsizes[d], Math.multiplyExact(2, halo[d]));
    }
    Box array = Box.whole(inBytes(sizes, element));
    long _ = array.bytes();
    Box withHalo = new Box(inBytes(first, element), inBytes(spanned, element));
    if (withHalo.bytes() != region.size()) {
      throw new MpiFailure(
          ErrorClass.COUNT,
          "the buffer has %d elements, but the block, with its halo if any, has %s"
              .formatted(region.size() / element, withHalo.shape(element)));
    }
    Box block = new Box(inBytes(starts, element), inBytes(subsizes, element));
    return new RegisteredBuffer(region, Kind.BLOCK, array, block, withHalo);
  }

  private static long[] inBytes(long[] elements, int elementBytes) {
    long[] bytes = elements.clone();
    bytes[bytes.length - 1] = Math.multiplyExact(bytes[bytes.length - 1], elementBytes);
    return bytes;
  }
}

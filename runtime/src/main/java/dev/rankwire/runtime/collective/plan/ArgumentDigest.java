package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.reduction.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * A hash of the arguments that all ranks of a collective must give alike, which its messages carry.
 * A message's size alone would not show a mismatch: algorithms cut vectors into pieces, and join
 * blocks. Calls that differ in one number get different digests, unless the difference is a
 * multiple of {@link #PRIME}.
 */
public final class ArgumentDigest {
  /** On the empty message that a rank sends in place of data once it has failed. */
  public static final int FAILED = Messenger.MAX_DIGEST;

  /** The largest below {@link #FAILED}. */
  private static final int PRIME = 2_097_143;

  private static final long MULTIPLIER = 1_000_003;

  private ArgumentDigest() {}

  /** The digest of a reduction, if there is one, and of one number. */
  public static int of(@Nullable Reduction reduction, long number) {
    return with(reduction == null ? 0 : reduction.code(), number);
  }

  public static int with(int digest, long number) {
    return Math.floorMod(digest * MULTIPLIER + number, PRIME);
  }

  public static int with(int digest, Blocks blocks) {
    int result = digest;
    for (int i = 0; i < blocks.count(); i++) {
      result = with(result, blocks.bytes(i));
    }
    return result;
  }
}

package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.BitSet;

/**
 * This rank's revoked contexts. One bit serves a communicator's point-to-point context and the
 * collective one after it.
 */
final class RevokedContexts {
  private final BitSet pairs = new BitSet(0);

  /** Every message asks, and most programs revoke nothing. */
  private boolean any;

  static MpiFailure failure() {
    return new MpiFailure(ErrorClass.REVOKED, "the communicator has been revoked");
  }

  void add(int context) {
    any = true;
    pairs.set(context >>> 1);
  }

  boolean has(int context) {
    return any && pairs.get(context >>> 1);
  }
}

package dev.rankwire.runtime.messaging.matching;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.BitSet;

/** This rank's contexts that carry no message any more. One bit serves a context and its twin. */
public final class RevokedContexts {
  private final BitSet pairs = new BitSet(0);

  /** Every message asks, and most programs revoke nothing. */
  private boolean any;

  public static MpiFailure failure() {
    return new MpiFailure(ErrorClass.REVOKED, "the communicator has been revoked");
  }

  public void add(int context) {
    any = true;
    pairs.set(context >>> 1);
  }

  public boolean has(int context) {
    return any && pairs.get(context >>> 1);
  }
}

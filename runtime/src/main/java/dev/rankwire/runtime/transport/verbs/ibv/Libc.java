package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.ResourceLimit;

/** The limit on locked memory. */
public final class Libc {
  private Libc() {}

  /** Returns the limit in bytes, or {@link Long#MAX_VALUE} if there is none. */
  public static long raiseLockLimit() {
    ResourceLimit.LOCKED_MEMORY.raiseToHard();
    return ResourceLimit.LOCKED_MEMORY.soft();
  }
}

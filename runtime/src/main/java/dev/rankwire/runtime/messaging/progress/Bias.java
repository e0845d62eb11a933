package dev.rankwire.runtime.messaging.progress;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One thread's right to enter a {@link ProgressLock} with no atomic instruction, until another
 * thread revokes it for good.
 *
 * <p>This is Dekker's protocol with the whole cost on one side. The owner writes its depth and then
 * reads the flag. The revoker writes the flag, has the JVM stop the owner for a moment, and then
 * reads the depth. If the owner was stopped after its write, the revoker sees the depth. If it was
 * stopped before, it sees the flag. The fences keep the JIT from reordering these, and cost no
 * instruction on x86.
 */
final class Bias {
  /** Of a lock that favours no thread. It is never entered or revoked. */
  static final Bias NONE = new Bias(null, 0);

  private final @Nullable Thread owner;

  /** How many times the owner has entered. Only the owner writes it. */
  private int depth;

  private volatile boolean revoked;

  Bias(@Nullable Thread owner, int depth) {
    this.owner = owner;
    this.depth = depth;
  }

  /** Fails for any thread but the owner, and for an owner that is outside once it is revoked. */
  boolean tryEnter() {
    if (!isCallers()) {
      return false;
    }
    int before = depth;
    depth = before + 1;
    VarHandle.storeStoreFence();
    if (revoked && before == 0) {
      depth = 0;
      return false;
    }
    return true;
  }

  /** Fails if the caller did not enter this way. */
  boolean tryExit() {
    int holds = holds();
    if (holds == 0) {
      return false;
    }
    VarHandle.releaseFence();
    depth = holds - 1;
    return true;
  }

  /** How many times the caller has entered. */
  int holds() {
    return isCallers() ? depth : 0;
  }

  /** Any thread may ask, and gets a recent answer. */
  boolean isEntered() {
    return depth > 0;
  }

  boolean isRevoked() {
    return revoked;
  }

  /** Returns whether the owner is outside, where it then stays. One thread may call at a time. */
  boolean revoke() {
    if (!revoked && owner != null) {
      revoked = true;
      // To read a thread's stack, the JVM stops it in a handshake, which is a full fence for it.
      StackTraceElement[] _ = owner.getStackTrace();
    }
    boolean outside = depth == 0;
    VarHandle.acquireFence();
    return outside;
  }

  @SuppressWarnings("ReferenceEquality") // A subclass of Thread may have another equals.
  private boolean isCallers() {
    return owner == Thread.currentThread();
  }
}

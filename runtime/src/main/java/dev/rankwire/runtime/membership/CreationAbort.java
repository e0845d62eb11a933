package dev.rankwire.runtime.membership;

/** How a rank that fails to make a communicator across groups keeps others from waiting for it. */
public interface CreationAbort {
  /** Tells {@code peers}, who may have made it, that this rank will never use {@code context}. */
  void abort(int context, int[] peers);
}

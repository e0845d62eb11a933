package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.reduction.Reduction;

/** A whole collective of a pod, in shared memory. Its kind says which fields count. */
@SuppressWarnings("NullAway.Init") // The planner sets the fields that the kind reads.
public final class SharedStep {
  public enum Kind {
    BARRIER,
    /** Ends on member 0 once all have reached it. */
    FAN_IN,
    /** Of {@code out}, from {@code root}. */
    BROADCAST,
    /** Of {@code in}, to {@code out} on {@code root}. */
    REDUCE,
    ALLREDUCE,
    /** Of {@code bytes} at {@code in}, to the vector {@code out}. */
    ALLGATHER,
    /** Of {@code in}, to the blocks {@code received}. */
    ALLGATHERV,
    /** Of the blocks {@code sent}, to those {@code received}. */
    ALLTOALL
  }

  public final Blocks sent = new Blocks();
  public final Blocks received = new Blocks();
  public Kind kind;
  public long in;
  public long out;
  public long bytes;
  public int root;
  public Reduction reduction;

  /** Whether operands are combined as a ring does, and not in rank order. */
  public boolean ringOrder;

  public SharedStep on(long inPlace, long outPlace, long length, int rootMember) {
    in = inPlace;
    out = outPlace;
    bytes = length;
    root = rootMember;
    return this;
  }
}

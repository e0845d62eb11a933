package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.reduction.Reduction;

/** One instruction of a {@link Plan}. It is reused, and its action says which fields count. */
@SuppressWarnings("NullAway.Init") // The plan sets the fields that the action reads.
public final class Step {
  public enum Action {
    /** Starts sending {@code left} to the peer. */
    SEND,
    /** Starts receiving {@code out} from the peer. */
    RECEIVE,
    /** Starts receiving an operand that is combined with {@code right} as it arrives. */
    RECEIVE_LEFT,
    /** Starts receiving an operand that is combined with {@code left} as it arrives. */
    RECEIVE_RIGHT,
    /** Waits for every send and receive so far. */
    AWAIT,
    COPY,
    COMBINE,
    /** Turns doubles into exact accumulators. */
    WIDEN,
    /** Rounds exact accumulators to doubles. */
    NARROW,
    /** Writes a slot of {@link Slots} at {@code out}, for the block at {@code left}. */
    PACK_SLOT,
    /** Reads the peer's slot at {@code left}, for the block at {@code out}. */
    UNPACK_SLOT,
    /** Runs {@code shared}, in its turn. */
    SHARED,
    /** Runs {@code task}, which may fail the collective. */
    RUN,
    /** Ends a collective that has failed. Every rank must have failed alike by then. */
    STOP_IF_FAILED;

    public boolean receives() {
      return this == RECEIVE || combinesOnArrival();
    }

    public boolean combinesOnArrival() {
      return this == RECEIVE_LEFT || this == RECEIVE_RIGHT;
    }
  }

  /** About what one takes on the heap. */
  public static final int BYTES = 80;

  public Action action;
  public long left;
  public long right;
  public long out;
  public long bytes;
  public Communicator communicator;
  public int peer;
  public int digest;
  public Reduction reduction;
  public Runnable task;
  public SharedStep shared;
}

package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.registration.Registration;
import org.jspecify.annotations.Nullable;

/**
 * One region to read from or write to a peer's registered memory, and how far that has come. A
 * {@link TransferQueue} lends it, and reuses it.
 */
final class RdmaTransfer {
  /** The data of a message, or a one-sided access to a window. */
  enum Kind {
    MESSAGE_GET,
    MESSAGE_PUT,
    /** A piece of a message, out of the sender's staging buffer. */
    STAGED_GET,
    WINDOW_GET,
    WINDOW_PUT,
    /** A read of one byte, which is answered only once the lane's earlier writes are in memory. */
    FLUSH,
    FETCH_AND_ADD,
    COMPARE_AND_SWAP;

    boolean writes() {
      return this == MESSAGE_PUT || this == WINDOW_PUT;
    }

    boolean isOneSided() {
      return this != MESSAGE_GET && this != MESSAGE_PUT && this != STAGED_GET;
    }
  }

  final Region local = new Region();

  /** The peer's key for each lane. */
  final int[] keys;

  Kind kind = Kind.MESSAGE_GET;
  long remoteAddress;

  /** The one lane that it must take, or null. */
  @Nullable Lane lane;

  // An atomic's addend or new value, and what it must find.
  long operand;
  long expected;

  BulkTransfer.@Nullable Completion completion;

  /** Null if the local bytes are copied. */
  @Nullable Registration registration;

  long postedBytes;
  long finishedBytes;

  RdmaTransfer(int lanes) {
    keys = new int[lanes];
  }
}

package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.matching.MatchTable;
import org.jspecify.annotations.Nullable;

/** A buffer that waits for a message, and then what is known of that message. */
public final class Receive extends Transfer {
  public final MatchTable.Entry<Receive> entry = new MatchTable.Entry<>(this);
  public long postingOrder;

  /** The communicator, while {@link #awaitsAnySource}. */
  public @Nullable Communicator wildcardIn;

  private final Pool<Receive> pool;
  private long label;
  private long messageSize;
  private int digest;

  /** A {@link ValueOrder#code}: storing a reference would cost a write barrier. */
  private int orderCode;

  private boolean misordered;

  Receive(Pool<Receive> pool) {
    this.pool = pool;
  }

  /** The sender's index in the communicator. */
  public int source() {
    return Frames.source(label);
  }

  public int tag() {
    return Frames.tag(label);
  }

  /** What the sender gave as the digest of its collective. */
  public int digest() {
    return digest;
  }

  /** The byte order of the message's values. */
  public ValueOrder order() {
    return ValueOrder.of(orderCode);
  }

  /** The bytes written to the buffer. */
  public long bytes() {
    return wanted;
  }

  /** Whether it takes any source, and has not matched. */
  public boolean awaitsAnySource() {
    return peer == Messenger.ANY && entry.isListed();
  }

  /** Records the message, of which the buffer takes as much as fits, or none in another order. */
  public void matched(long messageLabel, long size, int messageDigest, ValueOrder order) {
    digest = messageDigest;
    label = messageLabel;
    messageSize = size;
    orderCode = order.code();
    long fitting = Math.min(size, data.size());
    misordered = order.conflictsWith(data.order()) && fitting > 0;
    wanted = misordered ? 0 : fitting;
  }

  @Override
  public void succeed() {
    if (messageSize == wanted) {
      finish();
    } else if (misordered) {
      finish(ValueOrder.conflict("the message from rank " + source() + " and the receive buffer"));
    } else {
      finish(truncation());
    }
  }

  @Override
  void returnToPool() {
    pool.give(this);
  }

  private MpiFailure truncation() {
    return new MpiFailure(
        ErrorClass.TRUNCATE,
        "a message of %d bytes from rank %d with tag %d does not fit a receive of %d bytes"
            .formatted(messageSize, source(), tag(), wanted));
  }
}

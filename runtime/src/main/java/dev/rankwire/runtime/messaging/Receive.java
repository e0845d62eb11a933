package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.matching.MatchBits;
import dev.rankwire.runtime.messaging.matching.MatchEntry;
import org.jspecify.annotations.Nullable;

/** A buffer that waits for a message, and then what is known of that message. */
public final class Receive extends Transfer {
  /** Finds room for a message whose size was not known when its receive was posted. */
  public interface Allocator {
    /** Makes the empty {@code buffer} a view of {@code size} bytes, or leaves it. Never throws. */
    void allocate(Region buffer, long size);
  }

  final MatchEntry<Receive> entry = new MatchEntry<>(this);

  /** The communicator, while {@link #awaitsAnySource}. */
  @Nullable Communicator wildcardIn;

  @Nullable Allocator allocator;

  private final Pool<Receive> pool;
  private long matchBits;
  private long messageSize;
  private int digest;

  /** A {@link ValueOrder#code}: storing a reference would cost a write barrier. */
  private int orderCode;

  private boolean wrongByteOrder;

  Receive(Pool<Receive> pool) {
    this.pool = pool;
  }

  /** The sender's index in the communicator. */
  public int source() {
    return MatchBits.source(matchBits);
  }

  public int tag() {
    return MatchBits.tag(matchBits);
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
    return peer == Messenger.ANY && entry.isQueued();
  }

  /**
   * Records the message, of which the buffer takes as much as fits, or nothing if their byte orders
   * conflict.
   */
  void matched(long messageBits, long size, int messageDigest, ValueOrder order) {
    digest = messageDigest;
    matchBits = messageBits;
    messageSize = size;
    orderCode = order.code();
    if (size > data.size() && allocator != null) {
      allocator.allocate(data, size);
    }
    long fitting = Math.min(size, data.size());
    wrongByteOrder = order.conflictsWith(data.order()) && fitting > 0;
    wanted = wrongByteOrder ? 0 : fitting;
  }

  @Override
  void succeed() {
    if (messageSize == wanted) {
      finish();
    } else if (wrongByteOrder) {
      finish(ValueOrder.conflict("the message from rank " + source() + " and the receive buffer"));
    } else {
      finish(truncation());
    }
  }

  @Override
  void returnToPool() {
    allocator = null;
    pool.give(this);
  }

  private MpiFailure truncation() {
    return new MpiFailure(
        ErrorClass.TRUNCATE,
        "a message of %d bytes from rank %d with tag %d does not fit a receive of %d bytes"
            .formatted(messageSize, source(), tag(), wanted));
  }
}

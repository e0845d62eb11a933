package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.memory.Region;
import org.jspecify.annotations.Nullable;

/** A message on its way out. */
public final class Send extends Transfer {
  /** What the send does or waits for next. */
  enum Stage {
    /** Nothing of it has been sent. It waits its turn in the peer's queue. */
    QUEUED,
    /** The receiver has not replied to its RTS. */
    RTS_SENT,
    /** A CANCEL has followed its RTS, and the receiver has replied to neither. */
    CANCELLING,
    /** The data is on its way, so it is too late to cancel. */
    TRANSFERRING
  }

  /** Null for the one send that stands for all that finished at once. */
  private final @Nullable Pool<Send> pool;

  Stage stage = Stage.QUEUED;
  int context;
  long matchBits;
  int digest;
  boolean synchronous;

  /** It has no data, and fails its receive: see {@link Messenger#sendError}. */
  boolean error;

  Send(@Nullable Pool<Send> pool) {
    this.pool = pool;
  }

  @Override
  public void release() {
    if (pool != null) {
      super.release();
    }
  }

  /** Whether the receiver or a device may be reading its buffer. */
  public boolean isExposed() {
    return exposure != null || inBulk;
  }

  /** Lets go of the program's buffer and its arena. It must not be {@link #isExposed}. */
  public void continueFromCopy() {
    if (holdsArena()) {
      data.set(data.copy());
      releaseArenas();
    }
  }

  /** The bytes that it may still read. */
  public long size() {
    return data.size();
  }

  /** The same as {@link #continueFromCopy} for any buffer, given room of {@link #size} bytes. */
  public void continueFrom(Region room) {
    data.copyTo(0, room, 0, data.size());
    data.set(room.inOrder(data.order()));
    releaseArenas();
  }

  /** Whether its RTS is out, and the receiver has neither matched nor dropped it. */
  boolean awaitsReply() {
    return stage == Stage.RTS_SENT || stage == Stage.CANCELLING;
  }

  @Override
  void succeed() {
    finish();
  }

  @Override
  void returnToPool() {
    if (pool != null) {
      pool.give(this);
    }
  }
}

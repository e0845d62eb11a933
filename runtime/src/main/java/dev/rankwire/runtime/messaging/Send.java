package dev.rankwire.runtime.messaging;

import org.jspecify.annotations.Nullable;

/** A message on its way out. */
public final class Send extends Transfer {
  /** What the send does or waits for next. */
  public enum Stage {
    /** Not yet sent or announced. It waits its turn in the peer's queue. */
    QUEUED,
    /** Its envelope is out, and no receive has answered. */
    ANNOUNCED,
    /** Its envelope is out, and the receiver has been asked to drop it. */
    RECALLING,
    /** The data is on its way, so it is too late to cancel. */
    MOVING
  }

  /** Null for the one send that stands for all that finished at once. */
  private final @Nullable Pool<Send> pool;

  public Stage stage = Stage.QUEUED;
  public int context;
  public long label;
  public int digest;
  public boolean synchronous;

  /** It has no data, and fails its receive: see {@link Messenger#sendError}. */
  public boolean withheld;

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

  @Override
  public void succeed() {
    finish();
  }

  @Override
  void returnToPool() {
    if (pool != null) {
      pool.give(this);
    }
  }
}

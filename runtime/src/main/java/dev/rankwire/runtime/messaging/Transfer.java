package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import org.jspecify.annotations.Nullable;

/** One end of one message. */
public abstract sealed class Transfer extends Operation permits Send, Receive {
  public static final int NO_ID = -1;

  public final Region data = new Region();

  /** The other end; {@link Messenger#ANY} while a receive may match any source. */
  public int peer;

  /** How the other end names this one during a rendezvous. */
  public int id = NO_ID;

  /** How this end names the other during a rendezvous. */
  public int remoteId;

  /** The bytes that a rendezvous has to move, and has moved. */
  public long wanted;

  public long moved;

  public BulkTransfer.@Nullable Exposure exposure;

  /** Set while the transport works on {@link #data}. */
  public boolean inBulk;

  public @Nullable Peer otherEnd;

  /** Ends a bulk transfer with {@link #otherEnd}. It is made once, and kept through the pool. */
  public BulkTransfer.@Nullable Completion onMoved;

  private boolean cancelled;
  private boolean released;

  /** Whether it finished by being cancelled, so that no message moved. */
  public final boolean isCancelled() {
    return cancelled;
  }

  @Override
  public void release() {
    if (isDone()) {
      recycle();
    } else {
      released = true;
    }
  }

  final void finish() {
    complete();
    recycleIfReleased();
  }

  public final void finish(MpiFailure failure) {
    fail(failure);
    recycleIfReleased();
  }

  public final void finishCancelled() {
    cancelled = true;
    complete();
    recycleIfReleased();
  }

  /** All bytes that were wanted have moved. */
  public abstract void succeed();

  abstract void returnToPool();

  private void recycleIfReleased() {
    if (released) {
      recycle();
    }
  }

  private void recycle() {
    data.clear();
    cancelled = false;
    released = false;
    reset();
    returnToPool();
  }
}

package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import org.jspecify.annotations.Nullable;

/** A send or a receive. */
public abstract sealed class Transfer extends Operation permits Send, Receive {
  static final int NO_ID = -1;

  final Region data = new Region();

  /** The other end; {@link Messenger#ANY} while a receive may match any source. */
  int peer;

  /** Its id in this rank's {@link RendezvousTable}, during a rendezvous. */
  int id = NO_ID;

  /** The other end's id, during a rendezvous. */
  int remoteId;

  /** The bytes that a rendezvous has to move, and has moved. */
  long wanted;

  long moved;

  BulkTransfer.@Nullable Exposure exposure;

  /** Set while the transport works on {@link #data}. */
  boolean inBulk;

  @Nullable Peer bulkPeer;

  /** Ends a bulk transfer with {@link #bulkPeer}. It is made once, and kept through the pool. */
  BulkTransfer.@Nullable Completion onBulkDone;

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

  final void finish(MpiFailure failure) {
    fail(failure);
    recycleIfReleased();
  }

  final void finishCancelled() {
    cancelled = true;
    complete();
    recycleIfReleased();
  }

  /** All bytes that were wanted have moved. */
  abstract void succeed();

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

package dev.rankwire.mpj;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.concurrent.TimeUnit;
import mpi.Comm;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's sends of primitive values. Each starts from the program's array, and is copied
 * only if it has not finished when its call must return.
 */
final class Sends {
  /** How long a call stays with its send. */
  enum Stay {
    NOT_AT_ALL,
    /** As long as a receiver that is ready would take, since that saves the copy. */
    BRIEFLY,
    TO_THE_END
  }

  private static final long BRIEF_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  /** Copying so little costs less than waiting. */
  private static final int SHORT_BYTES = 4096;

  private final Comm comm;
  private final Messenger messenger;
  private final Progress progress;
  private final dev.rankwire.runtime.messaging.Communicator members;

  /** Reused by every call, which is done with it before it lets another thread in. */
  private final Region view = new Region();

  Sends(Comm comm) {
    this.comm = comm;
    messenger = Internals.messengerOf(comm);
    progress = Internals.progressOf(comm);
    members = Internals.membershipOf(comm).communicator();
  }

  /**
   * Returns null if the send has finished.
   *
   * @param eager whether a later wait is to return without the receive
   */
  Outbox.@Nullable Entry send(
      Items items, int to, int tag, boolean synchronous, boolean eager, Stay stay) {
    if (to == MPI.PROC_NULL) {
      return null;
    } else if (to >= members.size()) {
      throw Errors.of("there is no rank %d among %d".formatted(to, members.size()));
    }
    Send send;
    Region copy;
    progress.enter();
    try {
      send = post(items, to, tag, synchronous, stay);
      if (!send.isDone()) {
        stayWith(send, stay, items.bytes());
      }
      if (send.isDone()) {
        finish(send);
        return null;
      }
      copy = World.OUTBOX.copies.take(send.size());
      send.continueFrom(copy);
    } catch (MpiFailure e) {
      throw Errors.of(e.errorClass().label() + ": " + e.getMessage());
    } finally {
      view.clear();
      progress.exit();
    }
    return World.OUTBOX.add(Internals.requestOf(comm, send), eager, copy.array(), copy.size());
  }

  private Send post(Items items, int to, int tag, boolean synchronous, Stay stay) {
    Object buffer = items.view();
    Region data =
        items.type().map().select(buffer == null ? view : view.wrap(buffer), 0, items.count());
    int digest = Receipt.digestOf(items.type().base);
    if (synchronous) {
      return messenger.sendSynchronously(data, members, to, tag, digest);
    } else if (stay == Stay.NOT_AT_ALL) {
      messenger.expectMore(data, members, to);
    }
    return messenger.send(data, members, to, tag, digest);
  }

  private void stayWith(Send send, Stay stay, long bytes) {
    view.clear();
    if (stay == Stay.TO_THE_END) {
      progress.await(send);
    } else if (stay == Stay.BRIEFLY) {
      long start = System.nanoTime();
      do {
        progress.pollOrYield();
      } while (!send.isDone() && bytes > SHORT_BYTES && System.nanoTime() - start < BRIEF_NANOS);
    }
    // A transport that has begun to read the array finishes doing so.
    for (int idle = 0; !send.isDone() && send.isExposed(); ) {
      idle = progress.step(idle);
    }
  }

  private void finish(Send send) {
    progress.pollIfBusy();
    MpiFailure failure = send.failure();
    send.release();
    if (failure != null) {
      throw failure;
    }
  }
}

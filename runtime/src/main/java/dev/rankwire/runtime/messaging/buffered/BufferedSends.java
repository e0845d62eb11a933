package dev.rankwire.runtime.messaging.buffered;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Block;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The buffered sends of one process, session or communicator. The attached buffer sets the limit,
 * but each message has a copy of its own, so that fragmentation never refuses one. Every method
 * needs the progress lock.
 */
public final class BufferedSends {
  /** What each message takes of the attached buffer, beyond its own bytes. */
  public static final int OVERHEAD_BYTES = 64;

  /** Open MPI sends a message of up to this size at once, and asks for no space in the buffer. */
  private static final int SHORT_BYTES = 256;

  /** The space for short messages that do not fit the attached buffer, or have none. */
  private static final int RESERVE_BYTES = 1 << 20;

  /** In place of a buffer, it sets no limit. */
  public static final byte[] AUTOMATIC = {};

  private static final class Space {
    long free;

    Space(long bytes) {
      free = bytes;
    }
  }

  private record Pending(long number, Operation send, Block copy, Space space, long charge) {}

  /** Done once the sends before it have left. */
  private final class Flush extends Operation implements Progress.Task {
    private final long end = started;

    @Override
    public boolean advance() {
      if (retireOldest() && pending.getFirst().number() < end) {
        return false;
      }
      MpiFailure first = takeFailure();
      if (first == null) {
        complete();
      } else {
        fail(first);
      }
      return true;
    }

    @Override
    public void release() {}
  }

  private final Messenger messenger;
  private final Progress progress;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private byte @Nullable [] attached;
  private long capacity;
  private long started;
  private Space inAttached = new Space(0);
  private final Space reserve = new Space(RESERVE_BYTES);

  /** The first failure of a send whose call has already returned. */
  private @Nullable MpiFailure failure;

  public BufferedSends(Messenger messenger, Progress progress) {
    this.messenger = messenger;
    this.progress = progress;
  }

  public void attach(byte @Nullable [] buffer) {
    if (buffer == null) {
      throw new MpiFailure(ErrorClass.BUFFER, "the buffer is null");
    }
    attach(buffer, buffer == AUTOMATIC ? Long.MAX_VALUE : buffer.length);
  }

  /** {@link #detach} then returns an empty array. */
  public void attach(long bytes) {
    if (bytes < 0) {
      throw new MpiFailure(ErrorClass.ARG, "the buffer's size " + bytes + " is negative");
    }
    attach(new byte[0], bytes);
  }

  private void attach(byte[] buffer, long bytes) {
    if (attached != null) {
      throw new MpiFailure(ErrorClass.BUFFER, "a buffer is already attached");
    }
    attached = buffer;
    capacity = bytes;
    inAttached = new Space(bytes);
  }

  public boolean isAttached() {
    return attached != null;
  }

  public byte @Nullable [] detach() {
    byte[] buffer = attached;
    attached = null;
    capacity = 0;
    inAttached = new Space(0);
    drain();
    MpiFailure first = takeFailure();
    if (first != null) {
      throw first;
    }
    return buffer;
  }

  /** Starts to wait for the sends made so far. It fails if one of them has. */
  public Operation flush() {
    Flush flush = new Flush();
    if (!flush.advance()) {
      progress.add(flush);
    }
    return flush;
  }

  public void send(Region data, Communicator communicator, int destination, int tag) {
    long charge = data.size() + OVERHEAD_BYTES;
    Space space = spaceFor(data.size(), charge);
    Region copy = new Region();
    Block block = messenger.blocks().copy(data, copy);
    Operation send = messenger.send(copy, communicator, destination, tag);
    MpiFailure refusal = send.failure();
    if (refusal != null) {
      send.release();
      messenger.blocks().free(block);
      throw refusal;
    }
    pending.add(new Pending(started++, send, block, space, charge));
    space.free -= charge;
    retireOldest();
  }

  /** Finalize calls this, and a send that was lost with its receiver must not stop that. */
  public void drain() {
    for (int idle = 0; retireOldest(); ) {
      idle = progress.step(idle);
    }
  }

  private @Nullable MpiFailure takeFailure() {
    MpiFailure first = failure;
    failure = null;
    return first;
  }

  private Space spaceFor(long bytes, long charge) {
    boolean isShort = bytes <= SHORT_BYTES;
    if (charge > inAttached.free && (attached != null || !isShort || charge > reserve.free)) {
      progress.poll();
      pending.removeIf(this::retire);
    }
    if (charge <= inAttached.free) {
      return inAttached;
    } else if (isShort && charge <= reserve.free) {
      return reserve;
    }
    throw new MpiFailure(
        ErrorClass.BUFFER,
        "a buffered send needs %d bytes, but %d of %d are free; give MPI.attachBuffer more"
            .formatted(charge, inAttached.free, capacity));
  }

  /** Returns whether any send is left. */
  private boolean retireOldest() {
    while (!pending.isEmpty() && retire(pending.getFirst())) {
      pending.removeFirst();
    }
    return !pending.isEmpty();
  }

  private boolean retire(Pending entry) {
    if (!entry.send().isDone()) {
      return false;
    }
    failure = failure == null ? entry.send().failure() : failure;
    entry.send().release();
    messenger.blocks().free(entry.copy());
    entry.space().free += entry.charge();
    return true;
  }
}

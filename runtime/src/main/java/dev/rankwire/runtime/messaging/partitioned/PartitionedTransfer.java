package dev.rankwire.runtime.messaging.partitioned;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.progress.Progress;
import java.lang.foreign.MemorySegment.Scope;
import org.jspecify.annotations.Nullable;

/**
 * One end of a partitioned operation, which serves every run. The two ends match once, by a {@link
 * Header}. Each run then moves the buffer as ordinary messages. All methods need the progress lock.
 */
public abstract sealed class PartitionedTransfer extends Operation implements Progress.Task
    permits PartitionedSend, PartitionedReceive {
  final PartitionedChannel channel;
  final Region buffer;
  final int partitions;

  /** A member of the communicator, or a negative number for nobody. */
  final int peer;

  /** This run's messages. One is null until it is started, and again once it has been released. */
  @Nullable Operation[] messages = {};

  /** How many of the first messages have finished and been released. */
  int retired;

  private @Nullable MpiFailure firstFailure;

  PartitionedTransfer(PartitionedChannel channel, Region buffer, int partitions, int peer) {
    this.channel = channel;
    this.buffer = buffer;
    this.partitions = partitions;
    this.peer = peer;
  }

  /** Starts a run. */
  public final Operation start() {
    Scope held = ArenaHolds.acquire(buffer.scope());
    try {
      reset();
      retired = 0;
      firstFailure = null;
      begin();
      if (!advance()) {
        channel.progress.add(this);
      }
      return holding(held);
    } finally {
      ArenaHolds.release(held);
    }
  }

  abstract void begin();

  /** Releases the messages that have finished, and ends the run with the last. */
  final boolean retire() {
    for (; retired < messages.length; retired++) {
      Operation message = messages[retired];
      if (message == null || !message.isDone()) {
        return false;
      }
      noteFailure(message.failure());
      message.release();
      messages[retired] = null;
    }
    if (firstFailure == null) {
      complete();
    } else {
      fail(firstFailure);
    }
    return true;
  }

  final void noteFailure(@Nullable MpiFailure failure) {
    firstFailure = firstFailure == null ? failure : firstFailure;
  }

  final boolean hasFailed() {
    return firstFailure != null;
  }

  /** What the buffer has of one of the sender's messages. */
  final Region partOf(Header header, int message) {
    long start = Math.min(message * header.messageBytes(), buffer.size());
    long end = Math.min(Math.min(start + header.messageBytes(), header.bytes()), buffer.size());
    return new Region().set(buffer).slice(start, end - start);
  }

  final void checkPartition(int partition) {
    if (partition < 0 || partition >= partitions) {
      throw new MpiFailure(
          ErrorClass.ARG, "there is no partition " + partition + " among " + partitions);
    }
  }
}

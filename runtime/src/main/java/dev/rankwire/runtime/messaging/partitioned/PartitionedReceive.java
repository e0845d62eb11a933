package dev.rankwire.runtime.messaging.partitioned;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import org.jspecify.annotations.Nullable;

/** Receives the sender's messages in place. Its own partitions need not be the sender's. */
public final class PartitionedReceive extends PartitionedTransfer {
  private final int tag;
  private final long[] headerWords = new long[Header.LONGS];

  /** Null once the header has come, or has failed to. */
  private @Nullable Operation headerReceive;

  private @Nullable MpiFailure headerFailure;
  private Header header = new Header(0, 0, 0, 0);
  private boolean posted;

  PartitionedReceive(
      PartitionedChannel channel, Region buffer, int partitions, int source, int tag) {
    super(channel, buffer, partitions, source);
    this.tag = tag;
    if (source >= 0) {
      headerReceive =
          channel.messenger.receive(Region.of(headerWords), channel.headers, source, tag);
    }
  }

  public int source() {
    return peer;
  }

  public int tag() {
    return tag;
  }

  /** The bytes that a run writes to the buffer. */
  public long bytes() {
    return Math.min(header.bytes(), buffer.size());
  }

  /** Whether a partition of the buffer holds this run's data. True also between runs. */
  public boolean hasArrived(int partition, boolean active) {
    checkPartition(partition);
    if (!active || isDone()) {
      MpiFailure failure = active ? failure() : null;
      if (failure != null) {
        throw failure;
      }
      return true;
    } else if (!posted || header.messageBytes() == 0) {
      return false;
    }
    long length = buffer.size() / partitions;
    long last =
        Math.min(((partition + 1) * length - 1) / header.messageBytes(), messages.length - 1);
    for (long i = partition * length / header.messageBytes(); i <= last; i++) {
      Operation message = messages[(int) i];
      // The data of a message that failed never comes, and the end of the run says why.
      if (message == null ? hasFailed() : !message.isDone() || message.failure() != null) {
        return false;
      }
    }
    return true;
  }

  @Override
  void begin() {
    posted = false;
  }

  @Override
  public boolean advance() {
    if (!posted) {
      if (!hasHeader()) {
        return false;
      }
      post();
    }
    return retire();
  }

  /** An unmatched header's receive stays posted, or the next partitioned receive would take it. */
  @Override
  public void release() {
    if (headerReceive != null) {
      headerReceive.release();
      headerReceive = null;
    }
  }

  private boolean hasHeader() {
    if (headerReceive != null && headerReceive.isDone()) {
      headerFailure = headerReceive.failure();
      release();
      if (headerFailure == null) {
        header = Header.decode(headerWords);
        messages = new Operation[header.messages()];
      }
    }
    return headerReceive == null;
  }

  private void post() {
    posted = true;
    noteFailure(headerFailure);
    if (header.bytes() > buffer.size()) {
      noteFailure(
          new MpiFailure(
              ErrorClass.TRUNCATE,
              "a partitioned send of %d bytes from rank %d with tag %d does not fit a receive of %d"
                  .formatted(header.bytes(), peer, tag, buffer.size())));
    }
    for (int message = 0; message < messages.length; message++) {
      messages[message] =
          channel.messenger.receive(
              partOf(header, message), channel.data, peer, header.firstTag() + message);
    }
  }
}

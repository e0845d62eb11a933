package dev.rankwire.runtime.messaging.partitioned;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import java.util.BitSet;

/** Sends each message of a run as soon as the program has marked its partitions as ready. */
public final class PartitionedSend extends PartitionedTransfer {
  private final Header header;
  private final int partitionsPerMessage;
  private final BitSet ready = new BitSet();

  /** For each message, how many of its partitions are not ready. */
  private final int[] missing;

  PartitionedSend(
      PartitionedChannel channel, Region buffer, int partitions, int destination, int tag) {
    super(channel, buffer, partitions, destination);
    partitionsPerMessage = Math.max(1, Math.ceilDiv(partitions, Header.MAX_MESSAGES));
    int count = Math.ceilDiv(partitions, partitionsPerMessage);
    long messageBytes = buffer.size() / Math.max(1, partitions) * partitionsPerMessage;
    header = new Header(channel.takeTags(count), count, messageBytes, buffer.size());
    missing = new int[count];
    if (destination >= 0) {
      messages = new Operation[count];
      // Whatever fails this send fails those of the data too, where the program hears of it.
      channel.messenger.send(Region.of(header.encode()), channel.headers, peer, tag).release();
    }
  }

  /** Marks all of the partitions, or none if one is refused. */
  public void markReady(int[] chosen) {
    for (int i = 0; i < chosen.length; i++) {
      try {
        checkPartition(chosen[i]);
        if (ready.get(chosen[i])) {
          throw new MpiFailure(
              ErrorClass.ARG, "partition " + chosen[i] + " was already marked ready in this run");
        }
      } catch (MpiFailure e) {
        for (int marked = 0; marked < i; marked++) {
          ready.clear(chosen[marked]);
        }
        throw e;
      }
      ready.set(chosen[i]);
    }
    for (int partition : chosen) {
      int message = partition / partitionsPerMessage;
      if (--missing[message] == 0 && peer >= 0) {
        messages[message] =
            channel.messenger.send(
                partOf(header, message), channel.data, peer, header.firstTag() + message);
      }
    }
  }

  /** The partitions from {@code first} to {@code last}, both included. */
  public int[] range(int first, int last) {
    checkPartition(first);
    checkPartition(last);
    if (first > last) {
      throw new MpiFailure(ErrorClass.ARG, "the range " + first + " to " + last + " is reversed");
    }
    int[] all = new int[last - first + 1];
    for (int i = 0; i < all.length; i++) {
      all[i] = first + i;
    }
    return all;
  }

  @Override
  void begin() {
    ready.clear();
    for (int message = 0; message < missing.length; message++) {
      missing[message] =
          Math.min(partitionsPerMessage, partitions - message * partitionsPerMessage);
    }
  }

  @Override
  public boolean advance() {
    return retire();
  }

  @Override
  public void release() {}
}

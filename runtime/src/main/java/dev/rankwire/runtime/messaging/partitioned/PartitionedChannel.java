package dev.rankwire.runtime.messaging.partitioned;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.progress.Progress;

/**
 * Makes one communicator's partitioned sends and receives. They have a pair of contexts of their
 * own: headers travel in the first with the program's tag, so ends match in the order in which they
 * were made, and data travels in the second.
 */
public final class PartitionedChannel {
  final Messenger messenger;
  final Progress progress;
  final Communicator headers;
  final Communicator data;

  private int nextTag;

  public PartitionedChannel(Messenger messenger, Progress progress, Communicator communicator) {
    this.messenger = messenger;
    this.progress = progress;
    headers = communicator;
    data = communicator.collective();
  }

  /** It keeps the region, whose partitions are equally long. A negative destination is nobody. */
  public PartitionedSend send(Region buffer, int partitions, int destination, int tag) {
    return new PartitionedSend(this, buffer, partitions, destination, tag);
  }

  /** As {@link #send}. */
  public PartitionedReceive receive(Region buffer, int partitions, int source, int tag) {
    return new PartitionedReceive(this, buffer, partitions, source, tag);
  }

  /** The first of so many tags. They are not reused soon: a freed send's data may be on its way. */
  int takeTags(int count) {
    int first = nextTag > Integer.MAX_VALUE - count ? 0 : nextTag;
    nextTag = first + count;
    return first;
  }
}

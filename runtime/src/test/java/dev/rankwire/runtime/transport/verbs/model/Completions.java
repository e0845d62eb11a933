package dev.rankwire.runtime.transport.verbs.model;

import static dev.rankwire.runtime.memory.NativeMemory.ALL;
import static dev.rankwire.runtime.memory.NativeMemory.putInt;
import static dev.rankwire.runtime.memory.NativeMemory.putLong;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_EVENT_CQ_ERR;
import static dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.IBV_WC_SUCCESS;

import dev.rankwire.os.Descriptors;
import dev.rankwire.os.Errno;
import dev.rankwire.os.EventFd;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.CompChannel;
import dev.rankwire.runtime.transport.verbs.ibv.ProviderAbi.Wc;
import java.util.ArrayDeque;

/** A completion queue. A work request keeps its place in its queue until it has been polled. */
final class Completions extends Resource {
  /** A completion channel. */
  static final class Channel extends Resource {
    private final int descriptor = EventFd.create();
    private final ArrayDeque<Completions> signalled = new ArrayDeque<>();

    Channel(OpenDevice device) {
      super(device.process);
      use(device);
      putInt(handle + CompChannel.FD, descriptor);
    }

    void nextEvent(long queueInto) {
      Completions queue = signalled.poll();
      if (signalled.isEmpty()) {
        EventFd.clear(descriptor);
      }
      Refusal.unless(queue != null, Errno.EAGAIN);
      queue.unacknowledgedEvents++;
      putLong(queueInto, queue.handle);
    }

    @Override
    void destroy() {
      super.destroy();
      Descriptors.close(descriptor);
    }
  }

  /** {@code sendsRetired} counts the queue pair's sends up to this one, and is 0 for a receive. */
  record Entry(
      ModelQueuePair pair, long id, int status, int opcode, int bytes, long sendsRetired) {}

  private static final int ENTRY_BYTES = 64;
  private static final byte UNDEFINED = (byte) 0xa5;

  final OpenDevice device;

  /** Read without the lock, so that idle ranks do not queue for it. */
  volatile boolean empty = true;

  private final Channel channel;
  private final int capacity;
  private final ArrayDeque<Entry> entries = new ArrayDeque<>();
  private boolean armed;

  Completions(OpenDevice device, int capacity, Channel channel) {
    super(device.process);
    Breach.unless(capacity > 0 && capacity <= Profile.COMPLETIONS, "a CQ's size is out of range");
    pinQueue(capacity + 1, ENTRY_BYTES);
    use(device);
    if (channel != null) {
      use(channel);
    }
    this.device = device;
    this.capacity = capacity;
    this.channel = channel;
    process.add(ModelCounter.COMPLETION_QUEUES_MADE, 1);
  }

  void add(Entry entry) {
    if (entries.size() == capacity) {
      fabric.record(new Breach("a completion queue of " + capacity + " entries overruns"));
      device.raise(IBV_EVENT_CQ_ERR, this);
      return;
    }
    entries.add(entry);
    empty = false;
    if (armed) {
      armed = false;
      channel.signalled.add(this);
      EventFd.signal(channel.descriptor);
    }
  }

  void arm() {
    Breach.unless(channel != null, "a completion queue without a channel is armed");
    armed = true;
  }

  /** Of a failed request only the id, the status and the queue pair are defined. */
  int poll(int most, long into) {
    int count = Math.min(most, entries.size());
    for (long wc = into; wc < into + (long) count * Wc.BYTES; wc += Wc.BYTES) {
      Entry entry = entries.remove();
      ALL.asSlice(wc, Wc.BYTES).fill(UNDEFINED);
      putLong(wc + Wc.WR_ID, entry.id);
      putInt(wc + Wc.STATUS, entry.status);
      putInt(wc + Wc.QP_NUM, entry.pair.number);
      if (entry.status == IBV_WC_SUCCESS) {
        putInt(wc + Wc.OPCODE, entry.opcode);
        putInt(wc + Wc.BYTE_LEN, entry.bytes);
      }
      retire(entry);
    }
    empty = entries.isEmpty();
    return count;
  }

  /** As providers do when they destroy a queue pair. */
  void dropCompletionsOf(ModelQueuePair pair) {
    for (Entry entry : entries) {
      if (entry.pair == pair) {
        retire(entry);
        process.add(
            ModelCounter.LOST_RECEIVES, entry.sendsRetired == 0 && pair.sharesReceives ? 1 : 0);
      }
    }
    entries.removeIf(entry -> entry.pair == pair);
    empty = entries.isEmpty();
  }

  @Override
  void destroy() {
    super.destroy();
    if (channel != null) {
      channel.signalled.removeIf(queue -> queue == this);
    }
  }

  private static void retire(Entry entry) {
    if (entry.sendsRetired > 0) {
      entry.pair.sendsRetired = entry.sendsRetired;
    } else {
      entry.pair.receives.occupied--;
    }
  }
}

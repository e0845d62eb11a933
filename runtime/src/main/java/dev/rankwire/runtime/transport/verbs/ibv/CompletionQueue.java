package dev.rankwire.runtime.transport.verbs.ibv;

import dev.rankwire.os.Descriptors;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Context;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Wc;
import java.lang.foreign.MemorySegment;

/** A completion queue, read as a cursor over batches, and the channel that signals it. */
public final class CompletionQueue implements AutoCloseable {
  public static final int SUCCESS = Constants.IBV_WC_SUCCESS;
  public static final int BATCH = 32;

  final long handle;

  private final Library library;
  private final long channel;
  private final MemorySegment pollCq;
  private final MemorySegment requestNotification;
  private final MemorySegment getEvent;
  private final MemorySegment ackEvents;
  private final BlockAllocator memory = new BlockAllocator(0);
  private final MemorySegment batch;
  private final MemorySegment event;
  private int fetched;
  private int taken;
  private long current;

  public CompletionQueue(Device device, int entries) {
    library = device.library;
    pollCq = device.operation(Context.POLL_CQ);
    requestNotification = device.operation(Context.REQ_NOTIFY_CQ);
    getEvent = library.function("ibv_get_cq_event");
    ackEvents = library.function("ibv_ack_cq_events");
    channel = library.create("ibv_create_comp_channel", device.context);
    try {
      handle = library.create("ibv_create_cq", device.context, entries, 0, channel, 0);
    } catch (VerbsException e) {
      library.release("ibv_destroy_comp_channel", channel);
      throw e;
    }
    Descriptors.fcntl(descriptor(), Descriptors.F_SETFL, Descriptors.O_NONBLOCK);
    batch = memory.allocateUntilClosed(Wc.BYTES * (long) BATCH);
    event = memory.allocateUntilClosed(2L * Long.BYTES);
  }

  /**
   * Asks the device for a batch, unless the last has entries left.
   *
   * @return whether {@link #next} has any. A queue that is broken has none, and its device reports
   *     a {@linkplain Device#fatalEvent fatal event}.
   */
  public boolean fetch() {
    if (taken >= fetched) {
      fetched = Downcall.fast(pollCq, handle, BATCH, batch.address(), 0);
      taken = 0;
    }
    return taken < fetched;
  }

  /** Moves to the next completion of the batch, if there is one. */
  public boolean next() {
    if (taken >= fetched) {
      return false;
    }
    current = batch.address() + (long) Wc.BYTES * taken++;
    return true;
  }

  public long requestId() {
    return NativeMemory.getLong(current + Wc.WR_ID);
  }

  public int status() {
    return NativeMemory.getInt(current + Wc.STATUS);
  }

  /** Defined only for a receive that succeeded. */
  public int receivedBytes() {
    return NativeMemory.getInt(current + Wc.BYTE_LEN);
  }

  public String describeStatus() {
    return library.text("ibv_wc_status_str", status());
  }

  /**
   * Makes the next completion signal the channel. Earlier ones do not, so fetch before sleeping.
   */
  public void arm() {
    Downcall.fast(requestNotification, handle, 0, 0, 0);
  }

  int descriptor() {
    return NativeMemory.getInt(channel + Structs.CompChannel.FD);
  }

  /** Every event must be acknowledged, or destroying the queue waits for ever. */
  void consumeEvent() {
    if (Downcall.fast(getEvent, channel, event.address(), event.address() + Long.BYTES, 0) == 0) {
      Downcall.fast(ackEvents, handle, 1, 0, 0);
    }
  }

  @Override
  public void close() {
    library.release("ibv_destroy_cq", handle);
    library.release("ibv_destroy_comp_channel", channel);
    memory.close();
  }
}

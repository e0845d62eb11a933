package dev.rankwire.runtime.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.rankwire.os.Descriptors;
import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.AsyncEvent;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.Context;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.DeviceAttr;
import dev.rankwire.runtime.transport.verbs.ibv.Structs.PortAttr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An open device and its one protection domain. Close everything made from it first. */
public final class Device implements AutoCloseable {
  /**
   * What a device and one of its ports can do.
   *
   * @param sharedReceives the depth of a shared receive queue, or 0 if the device has none
   * @param readsServed RDMA reads that a queue pair answers at once
   * @param readsIssued RDMA reads that a queue pair may have outstanding
   * @param needsGlobalHeader whether an InfiniBand port needs one, as a virtual port does
   * @param queuePairs how many the device has, for all processes together
   * @param atomics whether it has fetch-and-add and compare-and-swap
   */
  public record Limits(
      int queueDepth,
      int completions,
      int sharedReceives,
      int readsServed,
      int readsIssued,
      int mtu,
      long maxMessage,
      int lid,
      boolean needsGlobalHeader,
      int queuePairs,
      boolean atomics) {}

  final Library library;
  final long context;
  final long domain;

  /** The handles of stopped queue pairs that will take no more from a shared receive queue. */
  final Set<Long> lastReceiveTaken = ConcurrentHashMap.newKeySet();

  private final MemorySegment getEvent;
  private final MemorySegment event;
  private final BlockAllocator memory = new BlockAllocator(0);
  private boolean atomics;
  private boolean portChanged;

  Device(Library library, long context) {
    this.library = library;
    this.context = context;
    this.getEvent = library.function("ibv_get_async_event");
    try {
      this.domain = library.create("ibv_alloc_pd", context);
    } catch (VerbsException e) {
      library.release("ibv_close_device", context);
      throw e;
    }
    Descriptors.fcntl(
        NativeMemory.getInt(context + Context.ASYNC_FD),
        Descriptors.F_SETFL,
        Descriptors.O_NONBLOCK);
    event = allocate(AsyncEvent.BYTES);
  }

  /** Where the library that drives this device came from, in words. */
  public String libraryOrigin() {
    return library.origin();
  }

  /** Zeroed memory that lasts as long as the device is open. Any thread may ask. */
  public synchronized MemorySegment allocate(long bytes) {
    return memory.allocateUntilClosed(bytes);
  }

  public Limits limits(int portNumber) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment device = arena.allocate(DeviceAttr.ROOM, Long.BYTES);
      MemorySegment port = arena.allocate(PortAttr.ROOM, Long.BYTES);
      library.run("ibv_query_device", context, device.address());
      library.run("ibv_query_port", context, portNumber, port.address());
      boolean canShare = device.get(JAVA_INT, DeviceAttr.MAX_SRQ) > 0;
      atomics = device.get(JAVA_INT, DeviceAttr.ATOMIC_CAP) != Constants.IBV_ATOMIC_NONE;
      return new Limits(
          device.get(JAVA_INT, DeviceAttr.MAX_QP_WR),
          device.get(JAVA_INT, DeviceAttr.MAX_CQE),
          canShare ? device.get(JAVA_INT, DeviceAttr.MAX_SRQ_WR) : 0,
          device.get(JAVA_INT, DeviceAttr.MAX_QP_RD_ATOM),
          device.get(JAVA_INT, DeviceAttr.MAX_QP_INIT_RD_ATOM),
          256 << (port.get(JAVA_INT, PortAttr.ACTIVE_MTU) - Constants.IBV_MTU_256),
          Integer.toUnsignedLong(port.get(JAVA_INT, PortAttr.MAX_MSG_SZ)),
          Short.toUnsignedInt(port.get(JAVA_SHORT, PortAttr.LID)),
          (port.get(JAVA_BYTE, PortAttr.FLAGS) & Constants.IBV_QPF_GRH_REQUIRED) != 0,
          device.get(JAVA_INT, DeviceAttr.MAX_QP),
          atomics);
    }
  }

  /**
   * Reads the device's events, and describes one after which completions may never come. A port
   * that goes down is not one: it may come back, and work in flight times out by itself.
   */
  public synchronized @Nullable String fatalEvent() {
    while (Downcall.fast(getEvent, context, event.address(), 0, 0) == 0) {
      int type = event.get(JAVA_INT, AsyncEvent.EVENT_TYPE);
      if (type == Constants.IBV_EVENT_QP_LAST_WQE_REACHED) {
        lastReceiveTaken.add(event.get(JAVA_LONG, AsyncEvent.QP));
      }
      portChanged |=
          type == Constants.IBV_EVENT_PORT_ACTIVE
              || type == Constants.IBV_EVENT_PORT_ERR
              || type == Constants.IBV_EVENT_GID_CHANGE
              || type == Constants.IBV_EVENT_DEVICE_FATAL;
      library.release("ibv_ack_async_event", event.address());
      if (type == Constants.IBV_EVENT_DEVICE_FATAL
          || type == Constants.IBV_EVENT_CQ_ERR
          || type == Constants.IBV_EVENT_SRQ_ERR) {
        return library.text("ibv_event_type_str", type);
      }
    }
    return null;
  }

  /** Whether the events read since the last call say that a port's state or GIDs have changed. */
  public synchronized boolean takePortChange() {
    boolean changed = portChanged;
    portChanged = false;
    return changed;
  }

  /** False until {@link #limits} has asked. */
  boolean hasAtomics() {
    return atomics;
  }

  /** The calls of the data path are inline functions in C, which jump through the context. */
  MemorySegment operation(int offset) {
    return MemorySegment.ofAddress(NativeMemory.getLong(context + offset));
  }

  @Override
  public synchronized void close() {
    library.release("ibv_dealloc_pd", domain);
    library.release("ibv_close_device", context);
    memory.close();
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.Library;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SendRequest;
import dev.rankwire.runtime.transport.verbs.ibv.SharedReceiveQueue;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One port, and what all links on it share. Most rails only carry stripes of long messages, so the
 * buffers for frames are made on first use. The synchronized methods serve the threads that set up
 * connections; everything else belongs to the thread that polls.
 */
public final class Rail implements AutoCloseable {
  public static final int MAX_MTU = 4096;

  /** One less than a power of two, to which devices round up after adding one. */
  private static final int COMPLETIONS = 4095;

  private static final int COMPLETIONS_WITHOUT_SHARED_QUEUE = 16_383;
  private static final int MAX_INLINE_BYTES = 1024;

  public final int index;
  public final Port port;
  public final LockedMemoryBudget budget;
  final Registry registry;
  public final ReceiveHandler receiveHandler;
  public final Device device;
  public final Device.Limits limits;
  public final CompletionDispatcher completions;
  public final SendRequest request;

  /** Bounce buffers, for memory that cannot be registered. */
  public final BufferPool staging;

  /** The target of RDMA reads whose data is not needed. */
  public final MemoryRegion discardBuffer;

  private final CloseStack resources = new CloseStack();
  private final MemorySegment inlineScratch;
  private final boolean sharesReceives;
  private @Nullable BufferPool sendBuffers;
  private @Nullable SharedReceiveQueue sharedQueue;
  private @Nullable ReceivePool sharedPool;
  private @Nullable DatagramEndpoint datagramEndpoint;
  private volatile @Nullable String failure;

  Rail(
      int index,
      Port port,
      Library library,
      LockedMemoryBudget budget,
      Registry registry,
      ReceiveHandler receiveHandler) {
    this.index = index;
    this.port = port;
    this.budget = budget;
    this.registry = registry;
    this.receiveHandler = receiveHandler;
    try {
      device = resources.add(library.open(port.device()));
      limits = device.limits(port.number());
      sharesReceives =
          registry.flag(Setting.VERBS_SHARED_RECEIVES)
              && limits.sharedReceives() >= budget.receiveBuffers();
      int entries = sharesReceives ? COMPLETIONS : COMPLETIONS_WITHOUT_SHARED_QUEUE;
      completions =
          resources.add(new CompletionDispatcher(device, Math.min(entries, limits.completions())));
      request = new SendRequest(device);
      inlineScratch = device.allocate(MAX_INLINE_BYTES);
      discardBuffer =
          resources.add(MemoryRegion.allocate(device, MAX_MTU, MemoryRegion.Access.LOCAL));
      staging =
          resources.add(
              new BufferPool(
                  device,
                  LockedMemoryBudget.STAGING_BUFFERS,
                  budget.stagingBytes(),
                  MemoryRegion.Access.PEERS_READ));
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  public int mtu() {
    String cap = registry.text(Setting.VERBS_MTU);
    return cap.equals("auto") ? limits.mtu() : Math.min(limits.mtu(), Integer.parseInt(cap));
  }

  public int readsIssued() {
    return (int) Math.min(limits.readsIssued(), registry.number(Setting.VERBS_READS));
  }

  public int readsServed() {
    return (int) Math.min(limits.readsServed(), registry.number(Setting.VERBS_READS));
  }

  public int sendDepth() {
    return Math.min(SendQueue.MAX_DEPTH, limits.queueDepth());
  }

  long inlineScratch() {
    return inlineScratch.address();
  }

  public QueuePair.InitAttributes initAttributes(int sends, int receives, boolean inline) {
    return new QueuePair.InitAttributes(
        sends,
        receives,
        inline ? (int) registry.number(Setting.VERBS_INLINE_LIMIT) : 0,
        port.number(),
        (int) registry.number(Setting.VERBS_PKEY_INDEX));
  }

  synchronized BufferPool sendBuffers() {
    if (sendBuffers == null) {
      sendBuffers =
          resources.add(
              new BufferPool(
                  device,
                  budget.sendBuffers(),
                  FrameLayout.BUFFER_BYTES,
                  MemoryRegion.Access.LOCAL));
    }
    return sendBuffers;
  }

  /** The queue that takes every peer's frames, or null if each connection needs its own. */
  synchronized @Nullable SharedReceiveQueue sharedQueue() {
    if (sharesReceives && sharedPool == null) {
      if (sharedQueue == null) {
        sharedQueue = new SharedReceiveQueue(device, budget.receiveBuffers());
      }
      ReceivePool.Layout layout =
          new ReceivePool.Layout(budget.receiveBuffers(), FrameLayout.BUFFER_BYTES, true);
      sharedPool =
          resources.add(
              new ReceivePool(
                  this, sharedQueue.newReceiveRequest(), layout, receiveHandler::onFrame));
    }
    return sharedQueue;
  }

  public synchronized DatagramEndpoint datagramEndpoint() {
    if (datagramEndpoint == null) {
      datagramEndpoint = new DatagramEndpoint(this);
    }
    return datagramEndpoint;
  }

  /** Something that all links on the rail need has broken. */
  public void fail(String cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  /** Why the rail has stopped working, or null. It makes a system call. */
  public @Nullable String checkFailure() {
    String event = device.fatalEvent();
    if (event != null) {
      fail(port.name() + ": " + event);
    }
    return failure;
  }

  @Override
  public synchronized void close() {
    if (datagramEndpoint != null) {
      datagramEndpoint.close();
    }
    if (sharedQueue != null) {
      sharedQueue.close();
    }
    resources.close();
  }
}

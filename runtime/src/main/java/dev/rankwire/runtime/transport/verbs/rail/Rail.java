package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.verbs.fabric.Port;
import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.Library;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.QueuePair;
import dev.rankwire.runtime.transport.verbs.ibv.SharedReceiveQueue;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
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

  private static final int COMPLETIONS_WITHOUT_SHARED_QUEUE = 32_767;

  /** A completion queue gets at most one entry for so many bytes of the locked-memory limit. */
  private static final int LOCK_LIMIT_PER_COMPLETION = 4096;

  public final int index;
  public final Port port;
  public final LockedMemoryBudget budget;
  final Registry registry;
  public final ReceiveHandler receiveHandler;
  public final Device device;
  public final Device.Limits limits;
  public final CompletionDispatcher completions;
  public final Doorbell doorbell;

  /** Bounce buffers, for memory that cannot be registered. */
  public final BufferPool staging;

  /** The target of RDMA reads whose data is not needed. */
  public final MemoryRegion discardBuffer;

  private final CloseStack resources = new CloseStack();
  private final int partitionIndex;
  private final boolean sharesReceives;
  private @Nullable SendBuffers sendBuffers;
  private @Nullable SharedReceives sharedReceives;
  private @Nullable DatagramEndpoint datagramEndpoint;
  private @Nullable LoopbackAtomics loopbackAtomics;
  private boolean atomicsFailed;
  private volatile @Nullable String failure;

  Rail(
      int index,
      Port port,
      int partitionIndex,
      Library library,
      LockedMemoryBudget budget,
      Registry registry,
      ReceiveHandler receiveHandler) {
    this.index = index;
    this.port = port;
    this.partitionIndex = partitionIndex;
    this.budget = budget;
    this.registry = registry;
    this.receiveHandler = receiveHandler;
    try {
      device = resources.add(library.open(port.device()));
      limits = device.limits(port.number());
      sharesReceives =
          registry.flag(Setting.VERBS_SHARED_RECEIVES)
              && limits.sharedReceives() >= budget.receiveBuffers();
      int entries =
          sharesReceives
              ? COMPLETIONS
              : Math.clamp(
                  Long.highestOneBit(budget.lockLimit() / LOCK_LIMIT_PER_COMPLETION) - 1,
                  COMPLETIONS,
                  COMPLETIONS_WITHOUT_SHARED_QUEUE);
      completions =
          resources.add(new CompletionDispatcher(device, Math.min(entries, limits.completions())));
      doorbell = resources.add(new Doorbell(device, registry));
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

  /** The depth of a send queue: the power of two that is wanted, if the device allows it. */
  int sendDepth(int wanted) {
    return Math.min(wanted, Integer.highestOneBit(limits.queueDepth()));
  }

  int inlineLimit() {
    return (int) registry.number(Setting.VERBS_INLINE_LIMIT);
  }

  public boolean sharesReceives() {
    return sharesReceives;
  }

  /** The receives that lanes may post to queues of their own, while there is no other lane. */
  int receivesLeftForLanes() {
    return completions.receivesLeft() - DatagramEndpoint.receiveBuffers(this);
  }

  public QueuePair.InitAttributes initAttributes(int sends, int receives, boolean inline) {
    return initAttributes(sends, receives, inline ? inlineLimit() : 0);
  }

  QueuePair.InitAttributes initAttributes(int sends, int receives, int inlineBytes) {
    return new QueuePair.InitAttributes(
        sends, receives, inlineBytes, port.number(), partitionIndex);
  }

  public synchronized SendBuffers sendBuffers() {
    if (sendBuffers == null) {
      sendBuffers = resources.add(new SendBuffers(device, budget));
    }
    return sendBuffers;
  }

  /** The queue that takes every peer's frames, or null if each connection needs its own. */
  synchronized @Nullable SharedReceiveQueue sharedQueue() {
    if (sharesReceives && sharedReceives == null) {
      sharedReceives = resources.add(new SharedReceives(this));
    }
    return sharedReceives == null ? null : sharedReceives.queue;
  }

  /** See {@link SharedReceives#promise}. */
  synchronized void promiseReceives(int frames) {
    if (sharedReceives != null) {
      sharedReceives.promise(frames);
    }
  }

  public synchronized DatagramEndpoint datagramEndpoint() {
    if (datagramEndpoint == null) {
      datagramEndpoint = new DatagramEndpoint(this);
    }
    return datagramEndpoint;
  }

  /** Null if the device has no atomics that work. Finding that they fail can take seconds. */
  public synchronized @Nullable LoopbackAtomics loopbackAtomics() {
    if (loopbackAtomics == null && limits.atomics() && !atomicsFailed) {
      try {
        loopbackAtomics = resources.add(new LoopbackAtomics(this));
      } catch (VerbsException e) {
        atomicsFailed = !e.isOutOfResources();
      } catch (TransportException e) {
        atomicsFailed = true;
      }
    }
    return loopbackAtomics;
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
    resources.close();
  }
}

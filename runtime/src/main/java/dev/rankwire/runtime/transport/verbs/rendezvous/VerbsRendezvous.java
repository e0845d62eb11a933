package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.rail.LoopbackAtomics;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import dev.rankwire.runtime.transport.verbs.registration.Registration;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import dev.rankwire.runtime.transport.verbs.rendezvous.RdmaTransfer.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous protocol over RDMA: chooses how a long message travels. Memory that can be
 * registered is exposed to the peer's device, and any other passes through staging buffers at its
 * own end.
 */
public final class VerbsRendezvous implements BulkTransfer, RemoteMemory {
  private final LinkControl link;
  private final Rail firstRail;
  private final RegistrationCache cache;
  private final Exposures exposures;
  private final Registry registry;
  private final Region discardedByte = Region.of(new byte[1]);
  private @Nullable RendezvousQueues connected;

  /** A lane to the peer's first rail, from a device that has atomics. */
  private @Nullable Lane atomicLane;

  public VerbsRendezvous(
      LinkControl link, Rails rails, RegistrationCache cache, Registry registry) {
    this.link = link;
    this.firstRail = rails.all().getFirst();
    this.cache = cache;
    this.exposures = new Exposures(cache, rails.all().size());
    this.registry = registry;
  }

  /** Called once, when the link has its reliable connections. */
  public RendezvousQueues connect(List<Lane> lanes) {
    TransferQueue transfers = new TransferQueue(lanes, cache, registry);
    StagedTransfers staged =
        new StagedTransfers(link, lanes, transfers, exposures::stagedTarget, registry);
    atomicLane =
        lanes.stream()
            .filter(lane -> lane.path.gids().peerPort() == 0 && lane.rail.limits.atomics())
            .findFirst()
            .orElse(null);
    connected = new RendezvousQueues(lanes, transfers, staged);
    return connected;
  }

  @Override
  public @Nullable Exposure exposeSource(Region source) {
    return link.mayUseRdma() ? register(source, false) : null;
  }

  @Override
  public boolean get(byte[] sourceDescriptor, Region target, Completion completion) {
    return access(Kind.MESSAGE_GET, sourceDescriptor, 0, target, completion);
  }

  @Override
  public @Nullable Exposure exposeTarget(Region target) {
    if (!link.mayUseRdma()) {
      return null;
    }
    Exposure direct = register(target, true);
    // Below the striping threshold, frames copy as often as staging and need fewer round trips.
    return direct != null || target.size() < TransferQueue.STRIPE_FROM
        ? direct
        : exposures.staged(target);
  }

  @Override
  public boolean put(byte[] targetDescriptor, Region source, Completion completion) {
    RendezvousQueues queues = queuesFor(targetDescriptor, 0, source.size());
    if (queues == null || source.size() == 0) {
      return false;
    }
    if (Descriptor.address(targetDescriptor) != 0) {
      return access(Kind.MESSAGE_PUT, targetDescriptor, 0, source, completion);
    }
    queues.staged().start(Descriptor.tag(targetDescriptor), source, completion);
    link.activate();
    return true;
  }

  @Override
  public @Nullable Exposure expose(Region memory) {
    return exposures.registered(memory, cache.acquireForWindow(memory, false), false);
  }

  @Override
  public @Nullable AtomicExposure exposeWithAtomics(Region memory) {
    LoopbackAtomics device = firstRail.loopbackAtomics();
    Registration registration = device == null ? null : cache.acquireForWindow(memory, true);
    Exposure exposure = exposures.registered(memory, registration, true);
    return device == null || registration == null || exposure == null
        ? null
        : new AtomicMemory(
            exposure, device, memory.address(), registration.regions().getFirst().remoteKey());
  }

  @Override
  public boolean fetchAndAdd(
      byte[] descriptor, long offset, long addend, Region former, Completion completion) {
    return atomic(Kind.FETCH_AND_ADD, descriptor, offset, 0, addend, former, completion);
  }

  @Override
  public boolean compareAndSwap(
      byte[] descriptor,
      long offset,
      long expected,
      long value,
      Region former,
      Completion completion) {
    return atomic(Kind.COMPARE_AND_SWAP, descriptor, offset, expected, value, former, completion);
  }

  @Override
  public boolean read(byte[] descriptor, long offset, Region target, Completion completion) {
    return access(Kind.WINDOW_GET, descriptor, offset, target, completion);
  }

  @Override
  public boolean write(byte[] descriptor, long offset, Region source, Completion completion) {
    return access(Kind.WINDOW_PUT, descriptor, offset, source, completion);
  }

  @Override
  public boolean flush(byte[] descriptor, Completion completion) {
    return access(Kind.FLUSH, descriptor, 0, discardedByte, completion);
  }

  private @Nullable Exposure register(Region region, boolean forWriting) {
    return exposures.registered(region, cache.acquire(region, forWriting), false);
  }

  private boolean access(
      Kind kind, byte[] descriptor, long offset, Region local, Completion completion) {
    RendezvousQueues queues = queuesFor(descriptor, offset, local.size());
    if (queues == null || Descriptor.address(descriptor) == 0) {
      return false;
    }
    queues.transfers().start(prepare(queues, kind, descriptor, offset, local), completion);
    link.activate();
    return true;
  }

  private boolean atomic(
      Kind kind,
      byte[] descriptor,
      long offset,
      long expected,
      long operand,
      Region former,
      Completion completion) {
    RendezvousQueues queues = queuesFor(descriptor, offset, Long.BYTES);
    if (queues == null
        || atomicLane == null
        || Descriptor.tag(descriptor) == 0
        || (Descriptor.address(descriptor) + offset) % Long.BYTES != 0) {
      return false;
    }
    RdmaTransfer transfer = prepare(queues, kind, descriptor, offset, former);
    transfer.lane = atomicLane;
    transfer.expected = expected;
    transfer.operand = operand;
    queues.transfers().start(transfer, completion);
    link.activate();
    return true;
  }

  private static RdmaTransfer prepare(
      RendezvousQueues queues, Kind kind, byte[] descriptor, long offset, Region local) {
    RdmaTransfer transfer =
        queues.transfers().prepare(kind, local, Descriptor.address(descriptor) + offset);
    for (int i = 0; i < transfer.keys.length; i++) {
      transfer.keys[i] = Descriptor.key(descriptor, queues.lanes().get(i));
    }
    return transfer;
  }

  /** Null unless the link has working lanes, which reach {@code bytes} at {@code offset}. */
  private @Nullable RendezvousQueues queuesFor(byte[] descriptor, long offset, long bytes) {
    RendezvousQueues queues = connected;
    if (queues == null || !link.isEstablished()) {
      return null;
    }
    for (int i = 0; i < queues.lanes().size(); i++) {
      if (!Descriptor.serves(descriptor, queues.lanes().get(i))) {
        return null;
      }
    }
    return offset + bytes <= Descriptor.size(descriptor) ? queues : null;
  }
}

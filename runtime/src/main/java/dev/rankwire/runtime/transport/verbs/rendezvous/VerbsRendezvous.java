package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.connection.LinkControl;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.registration.Registration;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous protocol over RDMA: chooses how a long message travels. Memory that can be
 * registered is exposed to the peer's device, and any other passes through staging buffers at its
 * own end.
 *
 * <pre>
 * descriptor of registered memory:    size, address, a key for each of the owner's rails
 * descriptor of a staged target:      size, the target's number
 * </pre>
 */
public final class VerbsRendezvous implements BulkTransfer, RemoteMemory {
  private static final int STAGED_BYTES = Long.BYTES + Integer.BYTES;
  private static final int KEYS = 2 * Long.BYTES;

  private final LinkControl link;
  private final RegistrationCache cache;
  private final Map<Integer, Region> stagedTargets = new HashMap<>();
  private final Registry registry;
  private @Nullable RendezvousQueues connected;
  private int nextTargetNumber;

  public VerbsRendezvous(LinkControl link, RegistrationCache cache, Registry registry) {
    this.link = link;
    this.cache = cache;
    this.registry = registry;
  }

  /** Called once, when the link has its reliable connections. */
  public RendezvousQueues connect(List<Lane> lanes) {
    TransferQueue transfers = new TransferQueue(lanes, registry);
    StagedTransfers staged =
        new StagedTransfers(link, lanes, transfers, stagedTargets::get, cache, registry);
    connected = new RendezvousQueues(lanes, transfers, staged);
    return connected;
  }

  @Override
  public @Nullable Exposure exposeSource(Region source) {
    return link.mayUseRdma() ? register(source, false) : null;
  }

  @Override
  public boolean get(byte[] sourceDescriptor, Region target, Completion completion) {
    return access(RdmaTransfer.Kind.MESSAGE_GET, sourceDescriptor, 0, target, completion);
  }

  @Override
  public @Nullable Exposure exposeTarget(Region target) {
    if (!link.mayUseRdma()) {
      return null;
    }
    Exposure direct = register(target, true);
    // Below the striping threshold, frames copy as often as staging and need fewer round trips.
    if (direct != null || target.size() < TransferQueue.STRIPE_FROM) {
      return direct;
    }
    int number = nextTargetNumber++;
    stagedTargets.put(number, new Region().set(target));
    byte[] descriptor =
        ByteBuffer.allocate(STAGED_BYTES).putLong(target.size()).putInt(number).array();
    return new ExposedMemory(descriptor, () -> stagedTargets.remove(number));
  }

  @Override
  public boolean put(byte[] targetDescriptor, Region source, Completion completion) {
    RendezvousQueues queues = usableQueues();
    if (queues == null || source.size() == 0) {
      return false;
    }
    ByteBuffer fields = ByteBuffer.wrap(targetDescriptor);
    if (targetDescriptor.length == STAGED_BYTES && source.size() <= fields.getLong()) {
      queues.staged().start(fields.getInt(), source, completion);
    } else {
      RdmaTransfer.Remote remote = remote(queues, targetDescriptor, 0, source.size());
      if (remote == null) {
        return false;
      }
      queues
          .transfers()
          .start(
              new RdmaTransfer(source, remote, RdmaTransfer.Kind.MESSAGE_PUT, cache, completion));
    }
    link.activate();
    return true;
  }

  @Override
  public @Nullable Exposure expose(Region memory) {
    return register(memory, true);
  }

  @Override
  public boolean read(byte[] descriptor, long offset, Region target, Completion completion) {
    return access(RdmaTransfer.Kind.WINDOW_GET, descriptor, offset, target, completion);
  }

  @Override
  public boolean write(byte[] descriptor, long offset, Region source, Completion completion) {
    return access(RdmaTransfer.Kind.WINDOW_PUT, descriptor, offset, source, completion);
  }

  /** Null unless the link has working lanes. */
  private @Nullable RendezvousQueues usableQueues() {
    return link.isEstablished() ? connected : null;
  }

  private boolean access(
      RdmaTransfer.Kind kind, byte[] descriptor, long offset, Region local, Completion completion) {
    RendezvousQueues queues = usableQueues();
    RdmaTransfer.Remote remote =
        queues == null ? null : remote(queues, descriptor, offset, local.size());
    if (queues == null || remote == null) {
      return false;
    }
    queues.transfers().start(new RdmaTransfer(local, remote, kind, cache, completion));
    link.activate();
    return true;
  }

  private @Nullable Exposure register(Region region, boolean forWriting) {
    Registration registration = cache.acquire(region, forWriting);
    if (registration == null) {
      return null;
    }
    ByteBuffer descriptor =
        ByteBuffer.allocate(KEYS + Integer.BYTES * registration.regions().size());
    descriptor.putLong(region.size()).putLong(region.address());
    for (MemoryRegion onRail : registration.regions()) {
      descriptor.putInt(onRail.remoteKey());
    }
    return new ExposedMemory(descriptor.array(), () -> cache.release(registration));
  }

  /**
   * Null unless the descriptor names registered memory that has {@code bytes} at {@code offset}.
   */
  private static RdmaTransfer.@Nullable Remote remote(
      RendezvousQueues queues, byte[] descriptor, long offset, long bytes) {
    ByteBuffer fields = ByteBuffer.wrap(descriptor);
    int[] keys = new int[queues.lanes().size()];
    for (Lane lane : queues.lanes()) {
      int position = KEYS + Integer.BYTES * lane.path.gids().peerPort();
      if (position + Integer.BYTES > descriptor.length) {
        return null;
      }
      keys[lane.index] = fields.getInt(position);
    }
    return offset + bytes <= fields.getLong()
        ? new RdmaTransfer.Remote(fields.getLong() + offset, keys, null)
        : null;
  }

  private static final class ExposedMemory implements Exposure {
    private final byte[] descriptor;
    private final Runnable onClose;
    private boolean closed;

    ExposedMemory(byte[] descriptor, Runnable onClose) {
      this.descriptor = descriptor;
      this.onClose = onClose;
    }

    @Override
    public byte[] descriptor() {
      return descriptor;
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        onClose.run();
      }
    }
  }
}

package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.RemoteMemory;
import dev.rankwire.runtime.transport.verbs.VerbsLink;
import dev.rankwire.runtime.transport.verbs.eager.ReliableChannel;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.rail.Lane;
import dev.rankwire.runtime.transport.verbs.registration.Registration;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how a long message travels. Memory that can be registered is exposed to the peer's
 * device, and any other passes through staging buffers at its own end.
 *
 * <pre>
 * descriptor of registered memory:    size, address, a key for each of the owner's rails
 * descriptor of a staged invitation:  size, the invitation's number
 * </pre>
 */
public final class VerbsRendezvous implements BulkTransfer, RemoteMemory {
  private static final int STAGED_BYTES = Long.BYTES + Integer.BYTES;
  private static final int KEYS = 2 * Long.BYTES;

  private final VerbsLink link;
  private final RegistrationCache cache;
  private final Map<Integer, Region> invitations = new HashMap<>();
  private int nextInvitation;

  public VerbsRendezvous(VerbsLink link, RegistrationCache cache) {
    this.link = link;
    this.cache = cache;
  }

  @Override
  public @Nullable Exposure offer(Region source) {
    return link.mayHaveLanes() ? register(source, false) : null;
  }

  @Override
  public boolean pull(byte[] offer, Region target, Completion completion) {
    return access(RdmaTransfer.Kind.PULL, offer, 0, target, completion);
  }

  @Override
  public @Nullable Exposure invite(Region target) {
    if (!link.mayHaveLanes()) {
      return null;
    }
    Exposure direct = register(target, true);
    // Frames copy no more often than staging does, and short of striping they need fewer trips.
    if (direct != null || target.size() < TransferQueue.STRIPE_FROM) {
      return direct;
    }
    int number = nextInvitation++;
    invitations.put(number, new Region().set(target));
    byte[] descriptor =
        ByteBuffer.allocate(STAGED_BYTES).putLong(target.size()).putInt(number).array();
    return new Lease(descriptor, () -> invitations.remove(number));
  }

  @Override
  public boolean push(byte[] invitation, Region source, Completion completion) {
    ReliableChannel channel = link.reliableChannel();
    if (channel == null || source.size() == 0) {
      return false;
    }
    ByteBuffer fields = ByteBuffer.wrap(invitation);
    if (invitation.length == STAGED_BYTES && source.size() <= fields.getLong()) {
      channel.pushes.start(fields.getInt(), source, completion);
    } else {
      RdmaTransfer.Remote remote = remote(channel, invitation, 0, source.size());
      if (remote == null) {
        return false;
      }
      channel.transfers.start(
          new RdmaTransfer(source, remote, RdmaTransfer.Kind.PUSH, cache, completion));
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
    return access(RdmaTransfer.Kind.GET, descriptor, offset, target, completion);
  }

  @Override
  public boolean write(byte[] descriptor, long offset, Region source, Completion completion) {
    return access(RdmaTransfer.Kind.PUT, descriptor, offset, source, completion);
  }

  /** The target of a staged invitation that is still open. */
  @Nullable Region invited(int number) {
    return invitations.get(number);
  }

  void read(
      ReliableChannel channel, RdmaTransfer.Remote remote, Region target, Completion completion) {
    channel.transfers.start(
        new RdmaTransfer(target, remote, RdmaTransfer.Kind.PULL, cache, completion));
    link.activate();
  }

  private boolean access(
      RdmaTransfer.Kind kind, byte[] descriptor, long offset, Region local, Completion completion) {
    ReliableChannel channel = link.reliableChannel();
    RdmaTransfer.Remote remote =
        channel == null ? null : remote(channel, descriptor, offset, local.size());
    if (channel == null || remote == null) {
      return false;
    }
    channel.transfers.start(new RdmaTransfer(local, remote, kind, cache, completion));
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
    return new Lease(descriptor.array(), () -> cache.release(registration));
  }

  /**
   * Null unless the descriptor names registered memory that has {@code bytes} at {@code offset}.
   */
  private static RdmaTransfer.@Nullable Remote remote(
      ReliableChannel channel, byte[] descriptor, long offset, long bytes) {
    ByteBuffer fields = ByteBuffer.wrap(descriptor);
    int[] keys = new int[channel.lanes.size()];
    for (Lane lane : channel.lanes) {
      int position = KEYS + Integer.BYTES * lane.path.pairing().peerPort();
      if (position + Integer.BYTES > descriptor.length) {
        return null;
      }
      keys[lane.index] = fields.getInt(position);
    }
    return offset + bytes <= fields.getLong()
        ? new RdmaTransfer.Remote(fields.getLong() + offset, keys, null)
        : null;
  }

  private static final class Lease implements Exposure {
    private final byte[] descriptor;
    private final Runnable onClose;
    private boolean closed;

    Lease(byte[] descriptor, Runnable onClose) {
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

package dev.rankwire.runtime.transport.verbs.rendezvous;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.registration.Registration;
import dev.rankwire.runtime.transport.verbs.registration.RegistrationCache;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory that one link's peer has been told of. An exposure is reused once it is closed. */
final class Exposures {
  /** A number has its exposure's index in these bits, and above them counts its uses. */
  private static final int INDEX_BITS = 24;

  private final class Exposed implements BulkTransfer.Exposure {
    final byte[] descriptor = Descriptor.allocate(rails);
    final Region stagedTarget = new Region();
    int number = all.size();
    @Nullable Registration registration;
    boolean open;

    @Override
    public byte[] descriptor() {
      return descriptor;
    }

    @Override
    public void close() {
      if (!open) {
        return;
      }
      if (registration != null) {
        cache.release(registration);
      }
      registration = null;
      stagedTarget.clear();
      number += 1 << INDEX_BITS;
      open = false;
      spare.push(this);
    }
  }

  private final RegistrationCache cache;
  private final int rails;
  private final List<Exposed> all = new ArrayList<>();
  private final ArrayDeque<Exposed> spare = new ArrayDeque<>();

  Exposures(RegistrationCache cache, int rails) {
    this.cache = cache;
    this.rails = rails;
  }

  /** Takes over the registration, or returns null if there is none. */
  BulkTransfer.@Nullable Exposure registered(
      Region region, @Nullable Registration registration, boolean atomics) {
    if (registration == null) {
      return null;
    }
    Exposed exposed = take();
    exposed.registration = registration;
    Descriptor.describe(exposed.descriptor, region.size(), region.address(), atomics ? 1 : 0);
    List<MemoryRegion> regions = registration.regions();
    for (int rail = 0; rail < rails; rail++) {
      Descriptor.putKey(exposed.descriptor, rail, regions.get(rail).remoteKey());
    }
    return exposed;
  }

  BulkTransfer.Exposure staged(Region target) {
    Exposed exposed = take();
    exposed.stagedTarget.set(target);
    Descriptor.describe(exposed.descriptor, target.size(), 0, exposed.number);
    return exposed;
  }

  /** The staged target that has a number, or one with no bytes, or null. */
  @Nullable Region stagedTarget(int number) {
    int index = number & ((1 << INDEX_BITS) - 1);
    return index < all.size() && all.get(index).number == number
        ? all.get(index).stagedTarget
        : null;
  }

  private Exposed take() {
    Exposed exposed = spare.poll();
    if (exposed == null) {
      exposed = new Exposed();
      all.add(exposed);
    }
    exposed.open = true;
    return exposed;
  }
}

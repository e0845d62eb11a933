package dev.rankwire.runtime.transport.verbs.registration;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Registers the program's buffers within the locked-memory limit, and keeps recent ones. */
public final class RegistrationCache implements AutoCloseable {
  /** In use or not. Further buffers are staged, and the search stays short. */
  private static final int MAX_ENTRIES = 256;

  private static final int PAGE_BYTES = 4096;

  private final Rails rails;
  private final Registry registry;

  /** The least recently used first. */
  private final List<Registration> entries = new ArrayList<>();

  private long lockedBytes;

  public RegistrationCache(Rails rails, Registry registry) {
    this.rails = rails;
    this.registry = registry;
  }

  /** A registration to {@link #release} later, or null if the region has to be staged. */
  public @Nullable Registration acquire(Region region, boolean forWriting) {
    if (region.address() == 0 || region.size() == 0) {
      return null;
    }
    Registration entry = takeMatch(region, forWriting);
    if (entry == null) {
      entry = register(region, forWriting);
    }
    if (entry != null) {
      entry.users++;
      entries.add(entry);
    }
    return entry;
  }

  public void release(Registration entry) {
    if (--entry.users == 0 && entry.isStale() && entries.remove(entry)) {
      deregister(entry);
    }
    shrinkTo(registry.number(Setting.VERBS_CACHE_LIMIT), MAX_ENTRIES);
  }

  /** Unpins memory that the program has freed, which the kernel could not reuse until then. */
  public void sweep() {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).users == 0 && entries.get(i).isStale()) {
        deregister(entries.remove(i));
      }
    }
  }

  @Override
  public void close() {
    entries.forEach(this::deregister);
    entries.clear();
  }

  private @Nullable Registration takeMatch(Region region, boolean forWriting) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).covers(region, forWriting)) {
        registry.add(Counter.VERBS_REGISTRATION_HITS, 1);
        return entries.remove(i);
      }
    }
    return null;
  }

  private @Nullable Registration register(Region region, boolean forWriting) {
    long pages = Math.ceilDiv(region.address() % PAGE_BYTES + region.size(), PAGE_BYTES);
    long cost = pages * PAGE_BYTES * rails.all().size();
    long room = rails.budget().cacheBytes() - cost;
    sweep();
    if (room < 0 || !shrinkTo(room, MAX_ENTRIES - 1)) {
      return null;
    }
    MemoryRegion.Access access =
        forWriting ? MemoryRegion.Access.PEERS_WRITE : MemoryRegion.Access.PEERS_READ_ONLY;
    List<MemoryRegion> regions = new ArrayList<>();
    try {
      for (Rail rail : rails.all()) {
        regions.add(MemoryRegion.register(rail.device, region.address(), region.size(), access));
      }
    } catch (VerbsException cannotPin) {
      // Something else holds locked memory, or the pages belong to a file.
      regions.forEach(MemoryRegion::close);
      return null;
    }
    lockedBytes += cost;
    registry.add(Counter.VERBS_REGISTRATIONS, 1);
    registry.add(Counter.VERBS_REGISTERED_BYTES, cost);
    return new Registration(region, forWriting, regions, cost);
  }

  /** Drops unused entries, oldest first, and says whether that was enough. */
  private boolean shrinkTo(long bytes, int count) {
    int index = 0;
    while (lockedBytes > bytes || entries.size() > count) {
      if (index == entries.size()) {
        return false;
      } else if (entries.get(index).users == 0) {
        deregister(entries.remove(index));
      } else {
        index++;
      }
    }
    return true;
  }

  private void deregister(Registration entry) {
    entry.regions().forEach(MemoryRegion::close);
    lockedBytes -= entry.lockedBytes;
    registry.add(Counter.VERBS_REGISTERED_BYTES, -entry.lockedBytes);
  }
}

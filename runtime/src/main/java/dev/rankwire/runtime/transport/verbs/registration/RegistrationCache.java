package dev.rankwire.runtime.transport.verbs.registration;

import dev.rankwire.runtime.memory.DirectBuffers;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion.Access;
import dev.rankwire.runtime.transport.verbs.ibv.VerbsException;
import dev.rankwire.runtime.transport.verbs.rail.Rail;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Registers the program's buffers within the locked-memory limit, and keeps recent ones. */
public final class RegistrationCache implements AutoCloseable {
  /** In use or not. Further buffers are staged, and the search stays short. */
  private static final int MAX_ENTRIES = 256;

  /** A buffer with so many registered parts is a cause of a full cache. */
  private static final int MANY_PARTS = MAX_ENTRIES / 8;

  private static final int PAGE_BYTES = 4096;

  private final Rails rails;
  private final Registry registry;

  /** The least recently used first. */
  private final List<Registration> entries = new ArrayList<>();

  private final Object globalScope = Arena.global().scope();
  private long pinnedBytes;

  public RegistrationCache(Rails rails, Registry registry) {
    this.rails = rails;
    this.registry = registry;
  }

  /** A registration to {@link #release} later, or null if the region has to be staged. */
  public @Nullable Registration acquire(Region region, boolean forWriting) {
    if (region.address() == 0 || region.size() == 0) {
      return null;
    }
    Object given = region.owner();
    if (given == null || globalScope.equals(region.scope())) {
      return use(register(region, null, forWriting));
    }
    Object owner = DirectBuffers.backingOf(given);
    int parts = 0;
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).belongsTo(owner)) {
        if (entries.get(i).covers(region, forWriting)) {
          registry.add(Counter.VERBS_REGISTRATION_HITS, 1);
          return use(entries.remove(i));
        }
        parts++;
      }
    }
    Registration whole = parts > 0 ? registerWhole(owner, parts, forWriting) : null;
    return use(whole != null ? whole : register(region, owner, forWriting));
  }

  /**
   * As {@link #acquire}, for a window: with strict ordering, and until its release only.
   *
   * @param atomics whether the first rail's atomics may reach it
   */
  public @Nullable Registration acquireForWindow(Region region, boolean atomics) {
    if (region.address() == 0 || region.size() == 0) {
      return null;
    }
    return use(
        register(
            region,
            null,
            rail ->
                atomics && rail.index == 0 ? Access.PEERS_WRITE_AND_ATOMICS : Access.PEERS_WRITE));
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

  private @Nullable Registration use(@Nullable Registration entry) {
    if (entry != null) {
      entry.users++;
      entries.add(entry);
    }
    return entry;
  }

  /**
   * A program that uses a second part of a buffer tends to use all, as a collective does. But a
   * halo exchange uses little of many buffers, which whole would keep evicting each other. So a
   * whole buffer evicts only if its parts would, and it leaves room for one like it.
   */
  private @Nullable Registration registerWhole(Object owner, int parts, boolean forWriting) {
    Region whole = Region.of(owner);
    long cost = pagesOf(whole);
    long capacity = Math.min(mostBytes(), registry.number(Setting.VERBS_CACHE_LIMIT));
    sweep();
    boolean mayEvict = parts >= MANY_PARTS && entries.size() == MAX_ENTRIES;
    if (cost > capacity / 2 || (cost > capacity - pinnedBytes && !mayEvict)) {
      return null;
    }
    return register(whole, owner, forWriting);
  }

  private @Nullable Registration register(
      Region region, @Nullable Object owner, boolean forWriting) {
    return register(
        region, owner, _ -> forWriting ? Access.PEERS_WRITE_RELAXED : Access.PEERS_READ_ONLY);
  }

  private @Nullable Registration register(
      Region region, @Nullable Object owner, Function<Rail, Access> access) {
    long cost = pagesOf(region);
    long room = mostBytes() - cost;
    sweep();
    if (room < 0 || !shrinkTo(room, MAX_ENTRIES - 1)) {
      return null;
    }
    List<MemoryRegion> regions = new ArrayList<>();
    try {
      for (Rail rail : rails.all()) {
        regions.add(
            MemoryRegion.register(
                rail.device, region.address(), region.size(), access.apply(rail)));
      }
    } catch (VerbsException cannotPin) {
      // Something else holds locked memory, or the pages belong to a file.
      regions.forEach(MemoryRegion::close);
      return null;
    }
    pinnedBytes += cost;
    registry.add(Counter.VERBS_REGISTRATIONS, 1);
    registry.add(Counter.VERBS_REGISTERED_BYTES, cost);
    boolean writable = access.apply(rails.all().getFirst()) != Access.PEERS_READ_ONLY;
    return new Registration(region, owner, writable, regions, cost);
  }

  /** The locked-memory limit counts a page once for each rail. */
  private long mostBytes() {
    return rails.budget().cacheBytes() / rails.all().size();
  }

  private static long pagesOf(Region region) {
    return Math.ceilDiv(region.address() % PAGE_BYTES + region.size(), PAGE_BYTES) * PAGE_BYTES;
  }

  /** Drops unused entries, oldest first, and says whether that was enough. */
  private boolean shrinkTo(long bytes, int count) {
    int index = 0;
    while (pinnedBytes > bytes || entries.size() > count) {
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
    pinnedBytes -= entry.pinnedBytes;
    registry.add(Counter.VERBS_REGISTERED_BYTES, -entry.pinnedBytes);
  }
}

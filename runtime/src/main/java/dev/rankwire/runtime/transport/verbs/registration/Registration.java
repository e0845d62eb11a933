package dev.rankwire.runtime.transport.verbs.registration;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of the program's memory, registered on every rail.
 *
 * <p>An address says nothing about pages: memory may be freed, and other pages mapped in its place.
 * So a registration is reused only for the same buffer or segment object that it was made for, and
 * for buffers that are slices or views of it. Once its memory is freed, that object can never be
 * used again. A segment in the global scope gives no such guarantee, so it is registered anew each
 * time.
 */
public final class Registration {
  /** Its whole pages. The kernel charges for them once on each rail. */
  final long pinnedBytes;

  /** Transfers and exposures that use it now. */
  int users;

  private final List<MemoryRegion> regions;
  private final long address;
  private final long bytes;
  private final boolean writable;

  // Weak, or the cache would keep automatically managed memory from ever being freed.
  private final WeakReference<Object> owner;
  private final WeakReference<MemorySegment.Scope> scope;

  /** With no {@code owner}, it is never reused. */
  Registration(
      Region region,
      @Nullable Object owner,
      boolean writable,
      List<MemoryRegion> regions,
      long pinnedBytes) {
    this.owner = new WeakReference<>(owner);
    this.scope = new WeakReference<>(region.scope());
    this.address = region.address();
    this.bytes = region.size();
    this.writable = writable;
    this.regions = regions;
    this.pinnedBytes = pinnedBytes;
  }

  boolean belongsTo(Object buffer) {
    return owner.refersTo(buffer);
  }

  /** For a region of its owner. */
  boolean covers(Region region, boolean forWriting) {
    return (writable || !forWriting)
        && region.address() >= address
        && region.address() + region.size() <= address + bytes;
  }

  /** Whether it can never be reused. */
  boolean isStale() {
    MemorySegment.Scope lifetime = scope.get();
    return owner.refersTo(null) || (lifetime != null && !lifetime.isAlive());
  }

  /** By the rail's index. */
  public List<MemoryRegion> regions() {
    return regions;
  }
}

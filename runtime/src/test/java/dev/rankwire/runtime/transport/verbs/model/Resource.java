package dev.rankwire.runtime.transport.verbs.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An object of the verbs. Its handle is the address of its C struct, and is never reused. */
class Resource {
  private static final int STRUCT_BYTES = 512;
  private static final int PAGE_BYTES = 4096;

  /** Of every open fabric, since one set of upcalls serves them all. */
  private static final Map<Long, Resource> BY_HANDLE = new ConcurrentHashMap<>();

  final ModelProcess process;
  final ModelFabric fabric;
  final long handle;
  boolean destroyed;

  /** Events that name this object, and that have been read but not acknowledged. */
  int unacknowledgedEvents;

  private final List<Resource> used = new ArrayList<>();
  private int users;
  private long pinnedBytes;

  Resource(ModelProcess process) {
    this.process = process;
    this.fabric = process.fabric;
    this.handle = fabric.arena.allocate(STRUCT_BYTES, Long.BYTES).address();
    BY_HANDLE.put(handle, this);
  }

  /** Null once its fabric has closed. */
  static Resource find(long handle) {
    return BY_HANDLE.get(handle);
  }

  static <T extends Resource> T live(Class<T> kind, long handle) {
    Resource found = find(handle);
    if (!kind.isInstance(found) || found.destroyed) {
      throw new Breach("a handle is not that of a live " + kind.getSimpleName());
    }
    return kind.cast(found);
  }

  static void forget(ModelFabric fabric) {
    BY_HANDLE.values().removeIf(resource -> resource.fabric == fabric);
  }

  /** Comes before {@link #use}, since it may be refused. */
  final void pin(long address, long bytes) {
    long pages = Math.ceilDiv(address + bytes, PAGE_BYTES) - address / PAGE_BYTES;
    process.pin(pages * PAGE_BYTES);
    pinnedBytes += pages * PAGE_BYTES;
  }

  /** Providers round a queue's depth, and the size of its entries, up to powers of two. */
  final void pinQueue(int depth, int entryBytes) {
    pin(0, depth == 0 ? 0 : powerOfTwo(depth) * powerOfTwo(entryBytes));
  }

  /** The other must outlive this. */
  final void use(Resource other) {
    other.users++;
    used.add(other);
  }

  void destroy() {
    String kind = getClass().getSimpleName();
    Breach.unless(users == 0, "a " + kind + " is destroyed while in use");
    Breach.unless(unacknowledgedEvents == 0, "destroying a " + kind + " waits for an ack for ever");
    destroyed = true;
    used.forEach(other -> other.users--);
    process.pin(-pinnedBytes);
  }

  private static long powerOfTwo(int atLeast) {
    return Long.highestOneBit(2L * atLeast - 1);
  }
}

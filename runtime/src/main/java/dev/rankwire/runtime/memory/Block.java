package dev.rankwire.runtime.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Native memory from a {@link BlockAllocator}. It starts on a cache line. */
public final class Block {
  static final int ALIGNMENT = 64;

  /** Up to this, every transport copies a message, and none registers its buffer. */
  private static final int COPIED_BYTES = 4096;

  /** What {@code malloc} returned. */
  final long start;

  final int sizeClass;
  @Nullable Block nextIdle;

  private final long capacity;
  private @Nullable Arena lifetime;
  private @Nullable MemorySegment segment;

  Block(long start, long capacity, int sizeClass) {
    this.start = start;
    this.capacity = capacity;
    this.sizeClass = sizeClass;
  }

  public long address() {
    return (start + ALIGNMENT - 1) & -ALIGNMENT;
  }

  public long capacity() {
    return capacity;
  }

  /**
   * Makes a region a view of the block, as a buffer for long messages. An RDMA registration of it
   * is reused for as long as the allocator keeps the block, and no longer.
   */
  @SuppressWarnings("restricted")
  public void showIn(Region region) {
    if (capacity <= COPIED_BYTES) {
      region.wrapNative(address(), capacity);
      return;
    }
    if (segment == null) {
      lifetime = Arena.ofShared();
      segment = MemorySegment.ofAddress(address()).reinterpret(capacity, lifetime, null);
    }
    region.wrap(segment);
  }

  void end() {
    if (lifetime != null) {
      lifetime.close();
    }
  }
}

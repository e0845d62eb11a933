package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Equal buffers in one registration. The one freed last is taken first, while still in cache. */
public final class BufferPool implements AutoCloseable {
  /** One buffer, which goes back to the pool when its work request is retired. */
  public final class Buffer implements PendingWork {
    public final long address;

    private Buffer(long address) {
      this.address = address;
    }

    public int localKey() {
      return memory.localKey();
    }

    /** Whether at least half of its pool is taken. */
    boolean isScarce() {
      return free.size() <= capacity / 2;
    }

    public void release() {
      free.push(this);
    }

    @Override
    public void onRetired(boolean succeeded) {
      release();
    }
  }

  public final MemoryRegion memory;
  public final int bufferBytes;

  private final int capacity;
  private final ArrayDeque<Buffer> free;

  public BufferPool(Device device, int capacity, int bufferBytes, MemoryRegion.Access access) {
    this.memory = MemoryRegion.allocate(device, (long) capacity * bufferBytes, access);
    this.bufferBytes = bufferBytes;
    this.capacity = capacity;
    this.free = new ArrayDeque<>(capacity);
    for (int i = 0; i < capacity; i++) {
      free.add(new Buffer(memory.address() + (long) i * bufferBytes));
    }
  }

  public @Nullable Buffer take() {
    return free.poll();
  }

  public int available() {
    return free.size();
  }

  /** Whether at most a quarter are left. */
  boolean isNearlyEmpty() {
    return free.size() <= capacity / 4;
  }

  @Override
  public void close() {
    memory.close();
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

import dev.rankwire.runtime.transport.verbs.ibv.Device;
import dev.rankwire.runtime.transport.verbs.ibv.MemoryRegion;
import org.jspecify.annotations.Nullable;

/**
 * The registered memory in which a rail's frames and short transfers lie until their work request
 * is retired. That includes inline data, since some devices ignore the flag and read the bytes
 * later.
 */
public final class SendBuffers implements AutoCloseable {
  static final int SHORT_BYTES = 256;

  private final BufferPool shortBuffers;
  private final BufferPool longBuffers;

  SendBuffers(Device device, LockedMemoryBudget budget) {
    shortBuffers =
        new BufferPool(device, budget.shortBuffers(), SHORT_BYTES, MemoryRegion.Access.LOCAL);
    try {
      longBuffers =
          new BufferPool(
              device, budget.sendBuffers(), FrameLayout.BUFFER_BYTES, MemoryRegion.Access.LOCAL);
    } catch (RuntimeException e) {
      shortBuffers.close();
      throw e;
    }
  }

  /**
   * A buffer of at most a frame's size, or null if the queue must wait. The last quarter goes only
   * to queues that have no completion to wait for, so peers that have stalled cannot take all.
   */
  public BufferPool.@Nullable Buffer take(SendQueue queue, int bytes) {
    BufferPool pool = bytes <= SHORT_BYTES ? shortBuffers : longBuffers;
    return !pool.isNearlyEmpty() || queue.isEmpty() || queue.endsUnsignalled() ? pool.take() : null;
  }

  @Override
  public void close() {
    longBuffers.close();
    shortBuffers.close();
  }
}

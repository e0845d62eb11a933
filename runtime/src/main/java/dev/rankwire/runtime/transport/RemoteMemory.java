package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer.Completion;
import dev.rankwire.runtime.transport.BulkTransfer.Exposure;
import org.jspecify.annotations.Nullable;

/**
 * One-sided access: reads and writes a peer's memory without involving its CPU. Each method may
 * decline, and frames must then do the work. Transfers may finish in any order.
 */
public interface RemoteMemory {
  /**
   * Memory whose aligned longs peers may update by a device's atomics. Those are not atomic with a
   * processor's, so the owner must use these methods. Each returns the former value, or throws
   * {@link TransportException}.
   */
  interface AtomicExposure extends Exposure {
    long fetchAndAdd(long offset, long addend);

    long compareAndSwap(long offset, long expected, long value);
  }

  /** Lets every peer of this transport read and write {@code memory}, or declines with null. */
  @Nullable Exposure expose(Region memory);

  /** As {@link #expose}, and also declines if the device has no atomics. */
  @Nullable AtomicExposure exposeWithAtomics(Region memory);

  /**
   * Starts to add to a long of an {@link AtomicExposure}, and to fill {@code former}, or declines
   * with false. One link's atomics take effect in order.
   */
  boolean fetchAndAdd(
      byte[] descriptor, long offset, long addend, Region former, Completion completion);

  /** As {@link #fetchAndAdd}. */
  boolean compareAndSwap(
      byte[] descriptor,
      long offset,
      long expected,
      long value,
      Region former,
      Completion completion);

  /** Starts to fill {@code target} from an offset of exposed memory, or declines with false. */
  boolean read(byte[] descriptor, long offset, Region target, Completion completion);

  /**
   * Starts to write {@code source} at an offset of exposed memory, or declines with false. It
   * completes once the source may be reused.
   */
  boolean write(byte[] descriptor, long offset, Region source, Completion completion);

  /**
   * Once this and the earlier writes to that memory have completed, their bytes are in it. It
   * declines only if the link has failed.
   */
  boolean flush(byte[] descriptor, Completion completion);
}

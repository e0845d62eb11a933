package dev.rankwire.runtime.transport;

import dev.rankwire.runtime.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * The data phase of the rendezvous protocol: moves a long message straight between two ranks'
 * memory. First the sender exposes its buffer, and the receiver gets from it. If either declines,
 * the receiver exposes its buffer, and the sender puts into it. If either declines that too, the
 * message travels in frames. A region passed in stays unchanged and alive until its exposure is
 * closed or its completion is called.
 */
public interface BulkTransfer {
  int MAX_DESCRIPTOR_BYTES = 512;

  /** Memory that the peer may reach until {@link #close}, after which this may be reused. */
  interface Exposure extends AutoCloseable {
    /** What the peer needs to reach it, in at most {@link #MAX_DESCRIPTOR_BYTES}. */
    byte[] descriptor();

    /** For a target: false if the transport knows that some of its bytes have not come. */
    default boolean isFilled() {
      return true;
    }

    @Override
    void close();
  }

  /** Called from {@link Transport#poll}. If the peer fails first, it is never called. */
  interface Completion {
    void onTransferred();
  }

  /** Lets the peer read {@code source}, or declines with null. */
  default @Nullable Exposure exposeSource(Region source) {
    return null;
  }

  /**
   * Starts to fill all of {@code target} from the start of the peer's exposed source, or declines
   * with false. The caller may reuse the descriptor's array on return, here and after a put.
   */
  default boolean get(byte[] descriptor, Region target, Completion completion) {
    return false;
  }

  /** Lets the peer write {@code target}, or declines with null. */
  default @Nullable Exposure exposeTarget(Region target) {
    return null;
  }

  /**
   * Starts to write all of {@code source} to the peer's exposed target, or declines with false. A
   * frame sent after the completion arrives after the data.
   */
  default boolean put(byte[] descriptor, Region source, Completion completion) {
    return false;
  }
}

package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Long messages in a native buffer, which the receiver reads straight from the sender by
 * cross-memory attach (CMA). A descriptor is the buffer's address. Arrays can move, so a sender's
 * go through the inbox, as does everything once the kernel has refused a read.
 */
final class CmaLink implements BulkTransfer {
  private static final int MAX_SPARES = 1024;

  /**
   * From this length, a reduction is faster reading its operand in cache-sized pieces than from the
   * inbox. It is also the longest message of a ring reduction among up to 16 ranks: with a higher
   * value, those would never use CMA.
   */
  private static final long MIN_COMBINED_BYTES = 512 * 1024;

  /**
   * Two ranks that send to each other at once each make a whole copy either way. Below this length,
   * two copies through the caches cost less than pinning the pages, and leave the sender's buffer
   * in its own cache for the program's next write.
   */
  private static final long MIN_EXCHANGED_BYTES = 1024 * 1024;

  private static final VarHandle ADDRESS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final class ExposedSource implements Exposure {
    private final byte[] descriptor = new byte[Long.BYTES];

    @Override
    public byte[] descriptor() {
      return descriptor;
    }

    @Override
    public void close() {
      if (spares.size() < MAX_SPARES) {
        spares.add(this);
      }
      if (--openSources == 0) {
        transfers.onAllClosed(CmaLink.this);
      }
    }
  }

  private final long pid;
  private final CmaTransfers transfers;
  private final ArrayDeque<ExposedSource> spares = new ArrayDeque<>(2);
  private @Nullable CooperativeCopy peerCopy;
  private int openSources;
  private boolean refused;

  CmaLink(long pid, CmaTransfers transfers) {
    this.pid = pid;
    this.transfers = transfers;
  }

  long pid() {
    return pid;
  }

  @Nullable CooperativeCopy peerCopy() {
    return peerCopy;
  }

  /**
   * Sets where the peer asks for help with a copy, or null once that is unmapped or the kernel has
   * refused a write.
   */
  void cooperateAt(@Nullable CooperativeCopy theirs) {
    peerCopy = theirs;
  }

  @Override
  public @Nullable Exposure exposeSource(Region source) {
    if (source.size() < transfers.minBytes() || source.address() == 0) {
      return null;
    }
    ExposedSource exposed = spares.isEmpty() ? new ExposedSource() : spares.removeLast();
    ADDRESS.set(exposed.descriptor, 0, source.address());
    openSources++;
    transfers.onExposed(this);
    return exposed;
  }

  @Override
  public boolean get(byte[] descriptor, Region target, Completion completion) {
    boolean exchange = openSources > 0;
    if (refused || descriptor.length != Long.BYTES || !isWorthReading(target, exchange)) {
      return false;
    }
    // In an exchange the peer is busy reading this rank's message, and cannot help.
    refused = !transfers.read(pid, (long) ADDRESS.get(descriptor, 0), target, exchange, completion);
    return !refused;
  }

  /** Unpacking is work for this core, and the inbox lets the sender do the other copy. */
  private static boolean isWorthReading(Region target, boolean exchange) {
    boolean plain = target.address() != 0 || target.array() != null;
    return plain
        ? !exchange || target.size() >= MIN_EXCHANGED_BYTES
        : target.sink() != null && target.size() >= MIN_COMBINED_BYTES;
  }
}

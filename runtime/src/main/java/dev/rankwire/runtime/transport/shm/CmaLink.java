package dev.rankwire.runtime.transport.shm;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Long messages in a native buffer, which the receiver reads straight from the sender. An offer is
 * the buffer's address. Arrays can move, so a sender's go through the inbox, as does everything
 * once the kernel has refused a read.
 */
final class CmaLink implements BulkTransfer {
  private static final int MAX_SPARE_OFFERS = 1024;

  /**
   * From here, reading in pieces that stay in the cache beats combining out of the inbox. It is
   * also the longest message of a ring reduction among up to 16 ranks: raising it shuts those out.
   */
  private static final long MIN_COMBINED_BYTES = 512 * 1024;

  private static final VarHandle ADDRESS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final class Offer implements Exposure {
    private final byte[] descriptor = new byte[Long.BYTES];

    @Override
    public byte[] descriptor() {
      return descriptor;
    }

    @Override
    public void close() {
      if (spareOffers.size() < MAX_SPARE_OFFERS) {
        spareOffers.add(this);
      }
      if (--openOffers == 0) {
        copies.onNoOffers(CmaLink.this);
      }
    }
  }

  private final long pid;
  private final CmaTransfers copies;
  private final ArrayDeque<Offer> spareOffers = new ArrayDeque<>(2);
  private @Nullable CooperativeCopy desk;
  private int openOffers;
  private boolean refused;

  CmaLink(long pid, CmaTransfers copies) {
    this.pid = pid;
    this.copies = copies;
  }

  long pid() {
    return pid;
  }

  @Nullable CooperativeCopy desk() {
    return desk;
  }

  /** Gives the peer's desk, or null once that is unmapped or the kernel has refused a write. */
  void cooperateAt(@Nullable CooperativeCopy theirs) {
    desk = theirs;
  }

  @Override
  public @Nullable Exposure offer(Region source) {
    if (source.size() < copies.minBytes() || source.address() == 0) {
      return null;
    }
    Offer offer = spareOffers.isEmpty() ? new Offer() : spareOffers.removeLast();
    ADDRESS.set(offer.descriptor, 0, source.address());
    openOffers++;
    copies.onOffered(this);
    return offer;
  }

  @Override
  public boolean pull(byte[] offer, Region target, Completion completion) {
    if (refused || offer.length != Long.BYTES || !isWorthReading(target)) {
      return false;
    }
    refused = !copies.read(pid, (long) ADDRESS.get(offer, 0), target, completion);
    return !refused;
  }

  /** Unpacking is work for this core, and the inbox lets the sender do the other copy. */
  private static boolean isWorthReading(Region target) {
    boolean plain = target.address() != 0 || target.array() != null;
    return plain || (target.sink() != null && target.size() >= MIN_COMBINED_BYTES);
  }
}

package dev.rankwire.capi;

import static dev.rankwire.capi.Abi.MPI_BUFFER_AUTOMATIC;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.LongConsumer;

/** What a program has attached for buffered sends. The runtime needs only its size. */
record AttachedBuffer(long address, long size) {
  private static final Map<Object, AttachedBuffer> BY_OWNER =
      Collections.synchronizedMap(new WeakHashMap<>());

  static void attach(Object owner, long address, long size, LongConsumer attacher) {
    boolean automatic = address == MPI_BUFFER_AUTOMATIC;
    attacher.accept(automatic ? Long.MAX_VALUE : size);
    BY_OWNER.put(owner, new AttachedBuffer(address, automatic ? 0 : size));
  }

  /** Stores the buffer's address, which is NULL if none was attached, and returns its size. */
  static long detach(Object owner, long placeForAddress, Runnable detacher) {
    CMemory.checkNotNull(placeForAddress, "buffer_addr");
    AttachedBuffer buffer =
        Objects.requireNonNullElse(BY_OWNER.remove(owner), new AttachedBuffer(0, 0));
    CMemory.putLong(placeForAddress, buffer.address);
    detacher.run();
    return buffer.size;
  }
}

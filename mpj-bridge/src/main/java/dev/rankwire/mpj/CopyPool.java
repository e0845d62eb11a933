package dev.rankwire.mpj;

import dev.rankwire.runtime.memory.Region;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays for the copies from which sends go on. A new long array would cost more than the copy. */
final class CopyPool {
  private static final int MIN_POOLED_BYTES = 1024;
  private static final int MAX_POOLED_BYTES = 16 << 20;
  private static final long MAX_IDLE_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** By the logarithm of their length. */
  private final List<Deque<byte[]>> idle =
      Stream.<Deque<byte[]>>generate(ArrayDeque::new).limit(Integer.SIZE).toList();

  private long idleBytes;

  Region take(long bytes) {
    Object array =
        bytes < MIN_POOLED_BYTES || bytes > MAX_POOLED_BYTES
            ? new long[ItemType.narrowed(Math.ceilDiv(bytes, Long.BYTES))]
            : takePooled((int) bytes);
    return Region.of(array).slice(0, bytes);
  }

  /** Takes back the array of a region from {@link #take}. */
  void release(@Nullable Object array) {
    if (array instanceof byte[] pooled) {
      keep(pooled);
    }
  }

  private synchronized void keep(byte[] array) {
    if (idleBytes + array.length <= MAX_IDLE_BYTES) {
      idle.get(Integer.numberOfTrailingZeros(array.length)).push(array);
      idleBytes += array.length;
    }
  }

  private synchronized byte[] takePooled(int bytes) {
    int logarithm = Integer.SIZE - Integer.numberOfLeadingZeros(bytes - 1);
    byte[] array = idle.get(logarithm).poll();
    if (array == null) {
      return new byte[1 << logarithm];
    }
    idleBytes -= array.length;
    return array;
  }
}

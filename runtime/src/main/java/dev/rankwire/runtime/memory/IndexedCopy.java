package dev.rankwire.runtime.memory;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Copies runs whose places are listed, as an indexed datatype's are, with no call for each. */
@SuppressWarnings("ReachabilityFenceUsage") // A copy that throws has stopped using the buffer.
public final class IndexedCopy {
  private final long[] displacements;
  private final long[] starts;

  /** Whether each run is one value of eight bytes, as when a mesh's points are gathered. */
  private final boolean words;

  /**
   * It keeps both arrays.
   *
   * @param displacements where each run lies in a buffer
   * @param starts where each lies when packed, and last the size of them all
   */
  public IndexedCopy(long[] displacements, long[] starts) {
    this.displacements = displacements;
    this.starts = starts;
    boolean allWords = true;
    for (int i = 0; i < displacements.length; i++) {
      allWords &= starts[i + 1] - starts[i] == Long.BYTES;
    }
    words = allWords;
  }

  /** Copies the runs from {@code first}, which is at the address, up to {@code end}. */
  public void copy(Region buffer, boolean pack, long base, long address, int first, int end) {
    if (words && !buffer.needsSegments()) {
      copyWords(buffer.heap(), pack, buffer.origin() + base, address, first, end);
      Reference.reachabilityFence(buffer);
    } else {
      long packed = address - starts[first];
      for (int i = first; i < end; i++) {
        long bytes = starts[i + 1] - starts[i];
        buffer.copyRaw(pack, base + displacements[i], packed + starts[i], bytes);
      }
    }
  }

  private void copyWords(
      @Nullable Object heap, boolean pack, long origin, long address, int first, int end) {
    long[] places = displacements;
    if (pack) {
      for (int i = first; i < end; i++, address += Long.BYTES) {
        Unchecked.putLong(null, address, Unchecked.getLong(heap, origin + places[i]));
      }
    } else {
      for (int i = first; i < end; i++, address += Long.BYTES) {
        Unchecked.putLong(heap, origin + places[i], Unchecked.getLong(null, address));
      }
    }
  }
}

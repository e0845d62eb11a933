package dev.rankwire.runtime.collective.shared;

import dev.rankwire.runtime.bootstrap.KernelRandom;
import dev.rankwire.runtime.memory.MemoryFile;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.MemoryBudget;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import java.io.IOException;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * One member's mapping of a segment, and its own part's claim on the rank's {@link MemoryBudget}.
 * The memory lasts as long as any member maps it.
 */
final class SegmentMemory {
  /** The process, descriptor and token by which members find a segment. All 0 if there is none. */
  static final int ADDRESS_LONGS = 3;

  private final Rank rank;
  private final SegmentLayout layout;
  private final Arena arena = Arena.ofShared();
  private @Nullable MemoryFile file;
  private long address;

  private SegmentMemory(Rank rank, SegmentLayout layout) {
    this.rank = rank;
    this.layout = layout;
    rank.registry().add(Counter.SEGMENT_BYTES, layout.partBytes());
  }

  /** Null if the rank may not use shared memory, or has no room for its part. */
  static @Nullable SegmentMemory reserve(Rank rank, SegmentLayout layout) {
    Registry registry = rank.registry();
    long room = MemoryBudget.of(registry).segmentBytes() - registry.count(Counter.SEGMENT_BYTES);
    return registry.lists(Setting.TRANSPORTS, "shm") && layout.partBytes() <= room
        ? new SegmentMemory(rank, layout)
        : null;
  }

  /** Makes the segment, and returns what the other members {@link #join} it by. */
  long[] create() throws IOException {
    long process = ProcessHandle.current().pid();
    long token = KernelRandom.nextLong() | 1;
    file = new MemoryFile();
    address = MemoryFile.map(process, file.descriptor(), layout.bytes(), true, arena);
    NativeMemory.putLongRelease(address + SegmentLayout.TOKEN, token);
    return new long[] {process, file.descriptor(), token};
  }

  /** Returns whether there is a segment there, and it is the right one. */
  boolean join(long[] where) throws IOException {
    if (where[2] == 0) {
      return false;
    }
    address = MemoryFile.map(where[0], (int) where[1], layout.bytes(), false, arena);
    return NativeMemory.getLongAcquire(address + SegmentLayout.TOKEN) == where[2];
  }

  long address() {
    return address;
  }

  SegmentLayout layout() {
    return layout;
  }

  /** Once every member has joined. */
  void closeFile() {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  void close() {
    closeFile();
    arena.close();
    rank.registry().add(Counter.SEGMENT_BYTES, -layout.partBytes());
  }
}

package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Converts the items of one access between a program's buffer and a representation. */
public final class Conversion {
  private static final int BATCH_BYTES = 64 * 1024;

  private final Representation representation;
  private final StoredValues values;
  private final long storedBytes;

  public Conversion(Representation representation, StoredValues values) {
    this.representation = representation;
    this.values = values;
    try {
      storedBytes = values.storedBytes();
    } catch (ArithmeticException e) {
      throw new MpiFailure(ErrorClass.COUNT, "the items take more than 2^63 bytes of the file", e);
    }
  }

  long storedBytes() {
    return storedBytes;
  }

  /**
   * Converts the whole values among {@code length} stored bytes, and returns their size in memory.
   */
  @SuppressWarnings("restricted")
  long run(Region memory, long address, long length, boolean writing) {
    // Closing the arena invalidates any segment that a program's converter has kept.
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment stored = MemorySegment.ofAddress(address).reinterpret(length, arena, null);
      MemorySegment batch = arena.allocate(Math.min(BATCH_BYTES, memory.size()), Long.BYTES);
      Pass pass = new Pass(memory, stored, batch, writing);
      pass.convert(values);
      return pass.memoryDone;
    }
  }

  private final class Pass {
    private final Region memory;
    private final MemorySegment stored;
    private final MemorySegment batch;
    private final boolean writing;
    private long memoryDone;
    private long storedDone;
    private boolean exhausted;

    Pass(Region memory, MemorySegment stored, MemorySegment batch, boolean writing) {
      this.memory = memory;
      this.stored = stored;
      this.batch = batch;
      this.writing = writing;
    }

    void convert(StoredValues next) {
      switch (next) {
        case StoredValues.Run run -> convertRun(run);
        case StoredValues.Group group -> {
          for (long turn = 0; turn < group.count() && !exhausted; turn++) {
            group.parts().forEach(this::convert);
          }
        }
      }
    }

    /** A representation takes and gives values in native order. */
    private void swapIfForeign(StoredValues.Run run, MemorySegment values, int count) {
      if (memory.order() == ValueOrder.FOREIGN) {
        TypeMap.of(run.basic()).swap(values.address(), count);
      }
    }

    private void convertRun(StoredValues.Run run) {
      long present = exhausted ? 0 : (stored.byteSize() - storedDone) / run.storedSize();
      exhausted |= present < run.count();
      for (long left = Math.min(present, run.count()); left > 0; ) {
        int count = (int) Math.min(left, BATCH_BYTES / run.memorySize());
        MemorySegment plain = batch.asSlice(0, (long) count * run.memorySize());
        MemorySegment coded = stored.asSlice(storedDone, (long) count * run.storedSize());
        if (writing) {
          memory.read(memoryDone, plain.address(), plain.byteSize());
          swapIfForeign(run, plain, count);
        }
        representation.convert(run.basic(), count, plain, coded, writing);
        if (!writing) {
          swapIfForeign(run, plain, count);
          memory.write(memoryDone, plain.address(), plain.byteSize());
        }
        memoryDone += plain.byteSize();
        storedDone += coded.byteSize();
        left -= count;
      }
    }
  }
}

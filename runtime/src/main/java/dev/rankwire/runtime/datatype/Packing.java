package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The formats of packed data. Each has one byte order whatever buffer holds it, so values from a
 * buffer of the other order are swapped on the way.
 */
public enum Packing {
  NATIVE(true),
  EXTERNAL32(ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN);

  private static final long STAGING_BYTES = 64 * 1024;

  private final boolean inNativeOrder;

  Packing(boolean inNativeOrder) {
    this.inNativeOrder = inNativeOrder;
  }

  /** Both regions have the same size. */
  public void pack(Region items, TypeMap type, Region packed) {
    copy(items, packed, type, needsSwap(items, type));
  }

  /** Both regions have the same size. */
  public void unpack(Region packed, Region items, TypeMap type) {
    copy(packed, items, type, needsSwap(items, type));
  }

  private boolean needsSwap(Region items, TypeMap type) {
    ValueOrder.checkConvertible(items, type.holdsFloat128());
    return items.size() > 0 && (items.order() == ValueOrder.FOREIGN) == inNativeOrder;
  }

  private static void copy(Region from, Region to, TypeMap type, boolean swap) {
    ArenaHolds.during(
        List.of(from, to),
        swap ? () -> copySwapping(from, to, type) : () -> from.copyTo(0, to, 0, from.size()));
  }

  private static void copySwapping(Region from, Region to, TypeMap type) {
    long step = Math.min(from.size(), Math.ceilDiv(STAGING_BYTES, type.size()) * type.size());
    try (Arena arena = Arena.ofConfined()) {
      long staging = arena.allocate(step, Long.BYTES).address();
      for (long done = 0; done < from.size(); done += step) {
        long piece = Math.min(step, from.size() - done);
        from.read(done, staging, piece);
        type.swap(staging, piece / type.size());
        to.write(done, staging, piece);
      }
    }
  }
}

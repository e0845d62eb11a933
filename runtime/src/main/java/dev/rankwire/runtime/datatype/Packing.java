package dev.rankwire.runtime.datatype;

import dev.rankwire.runtime.memory.ArenaHolds;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * The formats of packed data. Each has one byte order whatever buffer holds it, so values from a
 * buffer of the other order are swapped on the way.
 */
public enum Packing {
  NATIVE,
  EXTERNAL32;

  private static final long STAGING_BYTES = 64 * 1024;

  public long sizeOf(long count, TypeMap type) {
    return this == NATIVE ? type.packedSize(count) : type.externalSize(count);
  }

  /** {@code packed} has the size that {@link #sizeOf} gives for the items. */
  public void pack(Region items, TypeMap type, Region packed) {
    copy(items, type, packed, true);
  }

  /** {@code packed} has the size that {@link #sizeOf} gives for the items. */
  public void unpack(Region packed, Region items, TypeMap type) {
    copy(items, type, packed, false);
  }

  private void copy(Region items, TypeMap type, Region packed, boolean packing) {
    ValueOrder.checkConvertible(items, type.holdsFloat128());
    boolean plain = items.size() == 0 || (this == NATIVE && items.order() != ValueOrder.FOREIGN);
    ArenaHolds.during(
        List.of(items, packed),
        plain
            ? () -> (packing ? items : packed).copyTo(0, packing ? packed : items, 0, items.size())
            : () -> convert(items, type, packed, packing));
  }

  private void convert(Region items, TypeMap type, Region packed, boolean packing) {
    long count = items.size() / type.size();
    long batch = Math.min(count, Math.ceilDiv(STAGING_BYTES, type.size()));
    long packedItem = sizeOf(1, type);
    try (Arena arena = Arena.ofConfined()) {
      long values = arena.allocate(batch * type.size(), Long.BYTES).address();
      long coded = this == NATIVE ? values : arena.allocate(batch * packedItem).address();
      for (long done = 0; done < count; done += batch) {
        long piece = Math.min(batch, count - done);
        if (packing) {
          items.read(done * type.size(), values, piece * type.size());
          swapIfForeign(items, type, values, piece);
        } else {
          packed.read(done * packedItem, coded, piece * packedItem);
        }
        if (this == EXTERNAL32) {
          type.convert(piece, values, coded, packing);
        }
        if (packing) {
          packed.write(done * packedItem, coded, piece * packedItem);
        } else {
          swapIfForeign(items, type, values, piece);
          items.write(done * type.size(), values, piece * type.size());
        }
      }
    }
  }

  private static void swapIfForeign(Region items, TypeMap type, long values, long count) {
    if (items.order() == ValueOrder.FOREIGN) {
      type.swap(values, count);
    }
  }
}

package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import java.lang.foreign.Arena;

/**
 * Gives a program's function the addresses of items that lie as their datatype says, as C expects.
 * Operands that already lie so are not copied.
 */
public final class AddressReduction implements UserOperation {
  /** The most that a copy of an operand spans, unless a single item is larger. */
  private static final long BATCH_BYTES = 16 << 20;

  /** The program's function, which sets each item of {@code inOut} to {@code in op inOut}. */
  public interface Function {
    void call(long in, long inOut, long count);
  }

  private final Function function;
  private final TypeMap map;

  public AddressReduction(Function function, TypeMap map) {
    this.function = function;
    this.map = map;
  }

  @Override
  public void combine(Region in, Region inOut) {
    long count = in.size() == 0 ? 0 : in.size() / map.size();
    if (count > 0 && isLaidOut(in) && isLaidOut(inOut)) {
      call(in.address(), inOut.address(), count);
      return;
    }
    long batch = map.extent() > 0 ? Math.max(1, BATCH_BYTES / map.extent()) : 1;
    for (long done = 0; done < count; done += batch) {
      combineCopies(in, inOut, done * map.size(), Math.min(batch, count - done));
    }
  }

  private boolean isLaidOut(Region operand) {
    return map.isDense() && operand.address() != 0 && operand.address() % map.alignment() == 0;
  }

  private void combineCopies(Region in, Region inOut, long offset, long count) {
    long bytes = count * map.size();
    try (Arena arena = Arena.ofConfined()) {
      long left = newOrigin(arena, count);
      long right = newOrigin(arena, count);
      in.copyTo(offset, itemsAt(left, count), 0, bytes);
      inOut.copyTo(offset, itemsAt(right, count), 0, bytes);
      call(left, right, count);
      itemsAt(right, count).copyTo(0, inOut, offset, bytes);
    }
  }

  /**
   * The origin of new items. It lies outside their memory if their displacements are addresses. A
   * function may assign whole structs, so the memory includes the padding of each.
   */
  private long newOrigin(Arena arena, long count) {
    long start = map.trueLowerBound();
    long end = start + map.trueExtent();
    boolean padded =
        map.extent() > 0 && map.lowerBound() <= start && map.lowerBound() + map.extent() >= end;
    long low = (padded ? map.lowerBound() : start) & -map.alignment();
    long high = (count - 1) * map.extent() + (padded ? map.lowerBound() + map.extent() : end);
    return arena.allocate(high - low, map.alignment()).address() - low;
  }

  private Region itemsAt(long origin, long count) {
    return new Region().wrapNative(origin, 0).select(0, map, count * map.size());
  }

  private void call(long in, long inOut, long count) {
    try {
      function.call(in, inOut, count);
    } catch (RuntimeException | AssertionError e) {
      throw MpiFailure.fromCallback("the operation's function", e);
    }
  }
}

package mpi;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.UserOperation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;

/** Lays packed items out as their datatype says, which is how a program's function expects them. */
final class UserReduction implements UserOperation {
  /** The most that one call of the function is given, unless a single item is larger. */
  private static final long BATCH_BYTES = 16 << 20;

  private final UserFunction function;
  private final Supplier<Datatype> type;
  private final TypeMap map;
  private final Element base;

  UserReduction(UserFunction function, Datatype type) {
    this.function = function;
    this.map = Datatype.committed(type);
    this.base = type.base();
    this.type = type.retained();
  }

  @Override
  public void combine(Region in, Region inOut) {
    long count = in.size() == 0 ? 0 : in.size() / map.size();
    long batch = map.extent() > 0 ? Math.max(1, BATCH_BYTES / map.extent()) : 1;
    for (long done = 0; done < count; done += batch) {
      try {
        combine(in, inOut, done * map.size(), (int) Math.min(batch, count - done));
      } catch (RuntimeException | AssertionError e) {
        throw Errhandler.callbackFailed("the operation's function", e);
      }
    }
  }

  private void combine(Region in, Region inOut, long offset, int count) {
    Object left = spread(in, offset, count);
    Object right = spread(inOut, offset, count);
    if (left instanceof ByteBuffer leftBytes && right instanceof ByteBuffer rightBytes) {
      function.call(leftBytes, rightBytes, count, type.get());
    } else {
      function.call(left, right, count, type.get());
    }
    Region result = map.select(Region.of(right), 0, count);
    result.copyTo(0, inOut, offset, result.size());
  }

  private Object spread(Region packed, long offset, int count) {
    long last = Math.max(map.extent(), map.trueLowerBound() + map.trueExtent());
    long bytes = (count - 1) * map.extent() + last;
    Object buffer =
        function.takesArrays()
            ? base.newArray(Math.toIntExact(Math.ceilDiv(bytes, base.bytes())))
            : ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.nativeOrder());
    Region items = map.select(Region.of(buffer), 0, count);
    packed.copyTo(offset, items, 0, items.size());
    return buffer;
  }
}

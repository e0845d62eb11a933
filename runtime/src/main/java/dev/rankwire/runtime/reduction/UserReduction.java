package dev.rankwire.runtime.reduction;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Lays packed items out as their datatype says, which is how a program's function expects them. */
public final class UserReduction implements UserOperation {
  /** The most that one call of the function is given, unless a single item is larger. */
  private static final long BATCH_BYTES = 16 << 20;

  /** The program's function, which sets each item of {@code inOut} to {@code in op inOut}. */
  public interface Function {
    void call(Object in, Object inOut, int count);
  }

  private final Function function;
  private final TypeMap map;
  private final @Nullable Element arrayElement;

  /** The function gets arrays of {@code arrayElement}, or byte buffers if that is null. */
  public UserReduction(Function function, TypeMap map, @Nullable Element arrayElement) {
    this.function = function;
    this.map = map;
    this.arrayElement = arrayElement;
  }

  @Override
  public void combine(Region in, Region inOut) {
    long count = in.size() == 0 ? 0 : in.size() / map.size();
    long batch = map.extent() > 0 ? Math.max(1, BATCH_BYTES / map.extent()) : 1;
    for (long done = 0; done < count; done += batch) {
      try {
        combine(in, inOut, done * map.size(), (int) Math.min(batch, count - done));
      } catch (RuntimeException | AssertionError e) {
        throw MpiFailure.fromCallback("the operation's function", e);
      }
    }
  }

  private void combine(Region in, Region inOut, long offset, int count) {
    Object left = unpack(in, offset, count);
    Object right = unpack(inOut, offset, count);
    function.call(left, right, count);
    Region result = map.select(Region.of(right), 0, count);
    result.copyTo(0, inOut, offset, result.size());
  }

  private Object unpack(Region packed, long offset, int count) {
    long last = Math.max(map.extent(), map.trueLowerBound() + map.trueExtent());
    long bytes = (count - 1) * map.extent() + last;
    Object buffer =
        arrayElement != null
            ? arrayElement.newArray(Math.toIntExact(Math.ceilDiv(bytes, arrayElement.bytes())))
            : ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.nativeOrder());
    Region items = map.select(Region.of(buffer), 0, count);
    packed.copyTo(offset, items, 0, items.size());
    return buffer;
  }
}

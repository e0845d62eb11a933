package dev.rankwire.mpj;

import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.memory.ArrayTail;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mpi.Datatype;
import org.jspecify.annotations.Nullable;

/** A datatype of MPJ Express. It has one base type, and counts in that type's array elements. */
public final class ItemType {
  /** Where an item starts and ends. A bound that {@code LB} or {@code UB} has set beats data. */
  private record Bound(long at, boolean marked) {
    Bound plus(long elements) {
      return new Bound(at + elements, marked);
    }

    /** {@code direction} is -1 for a lower bound and 1 for an upper one. */
    Bound outermost(@Nullable Bound other, int direction) {
      if (other == null || marked != other.marked) {
        return other == null || marked ? this : other;
      }
      return (at - other.at) * direction >= 0 ? this : other;
    }
  }

  private record Block(int length, long displacement, ItemType type) {}

  private static final Bound ORIGIN = new Bound(0, false);

  final BaseType base;

  /** The same in the runtime, committed. */
  final Datatype datatype;

  /** Whether its items are simply one element after another. */
  final boolean dense;

  final boolean serialized;

  private final int size;
  private final Bound lower;
  private final Bound upper;
  private @Nullable Object handle;
  private @Nullable TypeMap map;

  private ItemType(
      BaseType base, Datatype datatype, boolean dense, long size, Bound lower, Bound upper) {
    this.base = base;
    this.datatype = datatype;
    this.dense = dense;
    this.serialized = base == BaseType.OBJECT || base == BaseType.PACKED;
    this.size = narrowed(size);
    this.lower = lower;
    this.upper = upper;
  }

  public static ItemType of(BaseType base) {
    return new ItemType(base, base.datatype, true, 1, ORIGIN, ORIGIN.plus(1));
  }

  /** {@code MPI.LB} or {@code MPI.UB}. */
  public static ItemType marker(boolean isLower) {
    Datatype empty = Datatype.createContiguous(0, BaseType.NONE.datatype);
    empty.commit();
    return new ItemType(
        BaseType.NONE, empty, false, 0, new Bound(0, isLower), new Bound(0, !isLower));
  }

  public ItemType contiguous(int count) {
    Block all = new Block(count, 0, this);
    return derive(
        base, Datatype.createContiguous(length(count), datatype), dense, (long) count * size, all);
  }

  /** {@code stride} counts elements. */
  public ItemType vector(int count, int blockLength, long stride) {
    Datatype vector =
        Datatype.createHVector(length(count), length(blockLength), stride * base.bytes, datatype);
    int filled = count == 0 ? 0 : blockLength;
    return derive(
        base,
        vector,
        false,
        (long) narrowed((long) count * blockLength) * size,
        new Block(filled, 0, this),
        new Block(filled, (count - 1) * stride, this));
  }

  /** Each displacement counts {@code unit} elements. */
  public ItemType indexed(int[] lengths, int[] displacements, int unit) {
    Block[] blocks = blocks(lengths, displacements, unit, _ -> this);
    long[] starts = new long[blocks.length];
    long items = 0;
    for (int i = 0; i < blocks.length; i++) {
      starts[i] = blocks[i].displacement * base.bytes;
      items += lengths[i];
    }
    Datatype indexed = Datatype.createHIndexed(lengths, starts, datatype);
    return derive(base, indexed, false, (long) narrowed(items) * size, blocks);
  }

  public static ItemType struct(int[] lengths, int[] displacements, ItemType[] types) {
    if (types.length < lengths.length) {
      throw Errors.of("there are fewer datatypes than block lengths");
    }
    Block[] blocks = blocks(lengths, displacements, 1, i -> types[i]);
    int[] data = IntStream.range(0, blocks.length).filter(i -> types[i].size > 0).toArray();
    BaseType base = data.length == 0 ? BaseType.NONE : types[data[0]].base;
    if (IntStream.of(data).anyMatch(i -> types[i].base != base)) {
      throw Errors.of("the datatypes of a Struct must all have the same base type");
    }
    Datatype struct =
        Datatype.createStruct(
            IntStream.of(data).map(i -> lengths[i]).toArray(),
            IntStream.of(data).mapToLong(i -> blocks[i].displacement * base.bytes).toArray(),
            IntStream.of(data).mapToObj(i -> types[i].datatype).toArray(Datatype[]::new));
    long size = IntStream.of(data).mapToLong(i -> (long) lengths[i] * types[i].size).sum();
    return derive(base, struct, false, size, blocks);
  }

  /** The program's {@code Datatype}, which its functions are given and compare by identity. */
  public Object handle() {
    return Objects.requireNonNull(handle);
  }

  public void setHandle(Object datatype) {
    handle = datatype;
  }

  /** MPJ Express's number for the base type. */
  public int code() {
    return base.code;
  }

  /** The elements in one item. */
  public int size() {
    return size;
  }

  /** The bytes in one item, or 0 if they are not known beforehand. */
  public int bytes() {
    return serialized ? 0 : narrowed(bytesOf(1));
  }

  public int lowerBound() {
    return narrowed(lower.at);
  }

  public int upperBound() {
    return narrowed(upper.at);
  }

  public int extent() {
    return narrowed(upper.at - lower.at);
  }

  TypeMap map() {
    TypeMap known = map;
    if (known == null) {
      known = Internals.mapOf(datatype);
      map = known;
    }
    return known;
  }

  /** The elements from an item's offset to the end of its data or its extent. */
  long reach() {
    long data = (datatype.getTrueLbBytes() + datatype.getTrueExtentBytes()) / base.bytes;
    return Math.max(data, extent());
  }

  long bytesOf(int count) {
    return (long) count * size * base.bytes;
  }

  /** The runtime's buffer for an array from {@code offset} on. The runtime checks its length. */
  @Nullable Object from(@Nullable Object array, int offset) {
    if (array == null) {
      return null;
    } else if (array.getClass() != base.array && size > 0) {
      throw wrongBuffer(array, base.array.getTypeName());
    } else if (offset == 0 || size == 0) {
      return array;
    } else if (offset < 0 || offset > Array.getLength(array)) {
      throw Errors.of(
          "the offset %d is outside an array of %d".formatted(offset, Array.getLength(array)));
    }
    return new ArrayTail(array, offset);
  }

  static RuntimeException wrongBuffer(@Nullable Object buffer, String wanted) {
    return Errors.of(
        "the buffer is %s, but the datatype needs %s"
            .formatted(buffer == null ? "null" : "a " + buffer.getClass().getTypeName(), wanted));
  }

  static int length(int count) {
    if (count < 0) {
      throw Errors.of("the count " + count + " is negative");
    }
    return count;
  }

  static int narrowed(long number) {
    if (number != (int) number) {
      throw Errors.of("a size of " + number + " is beyond an int");
    }
    return (int) number;
  }

  private static Block[] blocks(
      int[] lengths, int[] displacements, int unit, IntFunction<ItemType> type) {
    if (displacements.length < lengths.length) {
      throw Errors.of("there are fewer displacements than block lengths");
    }
    return IntStream.range(0, lengths.length)
        .mapToObj(i -> new Block(length(lengths[i]), (long) displacements[i] * unit, type.apply(i)))
        .toArray(Block[]::new);
  }

  /** {@code outermost} are the blocks that can decide a bound. */
  private static ItemType derive(
      BaseType base, Datatype layout, boolean dense, long size, Block... outermost) {
    Bound lower = null;
    Bound upper = null;
    for (Block block : outermost) {
      ItemType type = block.type;
      if (block.length > 0 && (type.size > 0 || type.lower.marked || type.upper.marked)) {
        long span = (block.length - 1L) * type.extent();
        lower = type.lower.plus(block.displacement + Math.min(span, 0)).outermost(lower, -1);
        upper = type.upper.plus(block.displacement + Math.max(span, 0)).outermost(upper, 1);
      }
    }
    if (lower == null || upper == null) {
      lower = ORIGIN;
      upper = ORIGIN;
    }
    Datatype bounded =
        dense
            ? layout
            : Datatype.createResized(
                layout, lower.at * base.bytes, (upper.at - lower.at) * base.bytes);
    bounded.commit();
    return new ItemType(base, bounded, dense, size, lower, upper);
  }
}

package dev.rankwire.mpj;

import dev.rankwire.runtime.memory.Region;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * The four arguments by which MPJ Express names data.
 *
 * @param buffer an array; for {@code MPI.PACKED}, a supplier and consumer of its bytes
 */
public record Items(@Nullable Object buffer, int offset, int count, ItemType type) {
  /** The buffer as the runtime takes it, for a primitive type. */
  @Nullable Object view() {
    return count == 0 ? null : whole();
  }

  /** The same where {@link #count} does not say how much of it is used. */
  @Nullable Object whole() {
    return type.from(buffer, offset);
  }

  long bytes() {
    return type.bytesOf(count);
  }

  /** Other items of the same buffer, {@code elements} further on. */
  Items at(long elements, int otherCount) {
    return new Items(buffer, ItemType.narrowed(offset + elements), otherCount, type);
  }

  /** The same values, safe from what is written to {@code target}. */
  Items apartFrom(Items target) {
    if (buffer != target.buffer || buffer == null || !buffer.getClass().isArray()) {
      return this;
    }
    int length = Array.getLength(buffer);
    Object copy = Array.newInstance(buffer.getClass().componentType(), length);
    System.arraycopy(buffer, 0, copy, 0, length);
    return new Items(copy, offset, count, type);
  }

  /** The bytes that {@code Pack} adds. Objects have their length in front. */
  public byte[] pack() {
    World.checkRunning();
    if (!type.serialized) {
      return packElements();
    }
    byte[] objects = MPI.COMM_SELF.packObject(objects());
    byte[] bytes = new byte[Integer.BYTES + objects.length];
    MPI.COMM_SELF.pack(new int[] {objects.length}, 1, MPI.INT, bytes, 0);
    System.arraycopy(objects, 0, bytes, Integer.BYTES, objects.length);
    return bytes;
  }

  /** Reads what {@link #pack} made, and returns the position after it. */
  public int unpack(byte[] bytes, int position) {
    World.checkRunning();
    if (!type.serialized) {
      return count == 0
          ? position
          : MPI.COMM_SELF.unpack(
              bytes, position, Errors.given(view(), "the buffer"), count, type.datatype);
    }
    int[] length = new int[1];
    int start = MPI.COMM_SELF.unpack(bytes, position, length, 1, MPI.INT);
    if (length[0] < 0 || length[0] > bytes.length - start) {
      throw Errors.of("no objects were packed at position " + position);
    }
    store(MPI.COMM_SELF.unpackObject(Arrays.copyOfRange(bytes, start, start + length[0])));
    return start + length[0];
  }

  /** Primitive items as an array of just their elements. */
  Object elements() {
    Object elements = newElements(ItemType.length(count));
    Region.of(packElements()).copyTo(0, Region.of(elements), 0, bytes());
    return elements;
  }

  Object newElements(long items) {
    return Array.newInstance(type.base.element, ItemType.narrowed(items * type.size()));
  }

  /** Fills primitive items from an array of elements, starting at {@code first}. */
  void storeElements(Object elements, int first) {
    byte[] bytes = new byte[ItemType.narrowed(bytes())];
    Region.of(elements).copyTo((long) first * type.base.bytes, Region.of(bytes), 0, bytes.length);
    unpack(bytes, 0);
  }

  /** What travels for a serialized type: an array of the buffer's own class. */
  Object[] objects() {
    if (type.base == BaseType.PACKED) {
      if (buffer instanceof Supplier<?> packed) {
        return new Object[] {packed.get()};
      }
      throw ItemType.wrongBuffer(buffer, "mpjbuf.Buffer");
    } else if (count == 0) {
      return new Object[0];
    }
    Object[] all = objectArray();
    if (type.dense) {
      checkFits(all, count * (long) type.size());
      return Arrays.copyOfRange(all, offset, offset + count * type.size());
    }
    int[] indices = indices(all);
    Object[] chosen = Arrays.copyOf(all, indices.length);
    Arrays.setAll(chosen, i -> all[indices[i]]);
    return chosen;
  }

  /** Takes what {@link #objects} gave another rank, and returns how many elements that was. */
  @SuppressWarnings("unchecked") // Only mpjbuf.Buffer comes with MPI.PACKED.
  int store(@Nullable Object received) {
    if (!(received instanceof Object[] values)) {
      throw Errors.of("the message was not sent as MPI.OBJECT or MPI.PACKED");
    } else if (type.base == BaseType.PACKED) {
      if (!(values.length == 1 && values[0] instanceof byte[] bytes)) {
        throw Errors.of("the message was not sent as MPI.PACKED");
      } else if (!(buffer instanceof Consumer<?>)) {
        throw ItemType.wrongBuffer(buffer, "mpjbuf.Buffer");
      } else {
        ((Consumer<byte[]>) buffer).accept(bytes);
        return bytes.length;
      }
    } else if (values.length > (long) count * type.size()) {
      throw Errors.of(
          "the message has %d objects, and the receive has room for %d"
              .formatted(values.length, (long) count * type.size()));
    } else if (values.length > 0) {
      storeObjects(values, objectArray());
    }
    return values.length;
  }

  private void storeObjects(Object[] values, Object[] all) {
    for (Object value : values) {
      if (value != null && !all.getClass().componentType().isInstance(value)) {
        throw Errors.of(
            "the message has a %s, which a %s cannot hold"
                .formatted(value.getClass().getTypeName(), all.getClass().getTypeName()));
      }
    }
    if (type.dense) {
      checkFits(all, values.length);
      System.arraycopy(values, 0, all, offset, values.length);
    } else {
      int[] indices = indices(all);
      for (int i = 0; i < values.length; i++) {
        all[indices[i]] = values[i];
      }
    }
  }

  Object[] objectArray() {
    if (buffer instanceof Object[] all) {
      return all;
    }
    throw ItemType.wrongBuffer(buffer, "an array of objects");
  }

  private int[] indices(Object[] all) {
    int[] every = IntStream.range(0, all.length).toArray();
    return (int[]) new Items(every, offset, count, type).elements();
  }

  private byte[] packElements() {
    byte[] bytes = new byte[ItemType.narrowed(type.bytesOf(ItemType.length(count)))];
    if (count > 0) {
      MPI.COMM_SELF.pack(Errors.given(view(), "the buffer"), count, type.datatype, bytes, 0);
    }
    return bytes;
  }

  private void checkFits(Object[] all, long elements) {
    if (offset < 0 || elements < 0 || offset + elements > all.length) {
      throw Errors.of(
          "%d objects from offset %d are outside an array of %d"
              .formatted(elements, offset, all.length));
    }
  }
}

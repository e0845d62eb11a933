package dev.rankwire.runtime.serialization;

import dev.rankwire.runtime.memory.Element;
import dev.rankwire.runtime.memory.Region;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes one object, and keeps its primitive arrays out of the stream. In the place of such an
 * array stands a {@code long[]}: {@link #MARK}, {@link #ONE_ARRAY} and its index. For an array of
 * them, such as a {@code double[][]}, it has the mark, the kind of element and each row's index.
 */
final class ObjectWriter extends ObjectOutputStream {
  /** Every array of the stream has it. One that a {@code readResolve} returns has not. */
  static final long MARK = 0x9e3779b97f4a7c15L ^ 0x52616e6b77697265L;

  static final long ONE_ARRAY = -1;
  static final long NULL_ROW = -1;

  /**
   * Whether a class of the program writes itself, and so may change an array that it has written.
   */
  private static final ClassValue<Boolean> WRITES_ITSELF =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !isJdks(type)
              && type != RecordForm.class
              && (Externalizable.class.isAssignableFrom(type)
                  || Arrays.stream(type.getDeclaredMethods())
                      .anyMatch(method -> method.getName().equals("writeObject")));
        }
      };

  /** Thrown as soon as the limit is passed. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private static final class Bytes extends ByteArrayOutputStream {
    private long room;

    Bytes(long limit) {
      super(256);
      room = limit;
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      charge(length);
      super.write(bytes, offset, length);
    }

    void charge(long bytes) {
      room -= bytes;
      if (room < 0) {
        throw new TooLarge();
      }
    }

    ByteBuffer written() {
      return ByteBuffer.wrap(buf, 0, count);
    }
  }

  private final Bytes bytes;
  private final ArrayChain arrays = new ArrayChain();
  private final Region view = new Region();
  private IdentityHashMap<Object, Integer> indexes = new IdentityHashMap<>(4);
  private boolean copiesArrays;

  private ObjectWriter(Bytes bytes) throws IOException {
    super(bytes);
    this.bytes = bytes;
    enableReplaceObject(true);
  }

  static PackedObject pack(@Nullable Object value, String className, long limit)
      throws IOException {
    ObjectWriter writer = new ObjectWriter(new Bytes(limit));
    writer.writeObject(value);
    writer.flush();
    PackedObject packed = PackedObject.of(className, writer.bytes.written(), writer.arrays);
    if (packed.size() > limit) {
      throw new TooLarge();
    }
    return packed;
  }

  static boolean isPrimitiveArray(@Nullable Class<?> type) {
    return type != null && type.isArray() && type.componentType().isPrimitive();
  }

  /** The stream would replace the array as it did the last time, whatever it holds by now. */
  @Override
  public void writeUnshared(@Nullable Object object) throws IOException {
    super.writeUnshared(object != null && object.getClass().isArray() ? copyOf(object) : object);
  }

  @Override
  protected void annotateClass(Class<?> type) {
    copiesArrays |= WRITES_ITSELF.get(type);
  }

  @Override
  protected Object replaceObject(Object object) {
    Class<?> type = object.getClass();
    if (isPrimitiveArray(type)) {
      return new long[] {MARK, ONE_ARRAY, indexOf(object)};
    } else if (object instanceof Object[] rows && isPrimitiveArray(type.componentType())) {
      return indexesOf(rows);
    } else if (object instanceof Serializable) {
      return object;
    } else if (object instanceof Record record) {
      return new RecordForm(record);
    }
    return isJdks(type) ? copyOfView(object) : object;
  }

  @SuppressWarnings("EnumOrdinal") // Every rank of a job has the same runtime.
  private long[] indexesOf(Object[] rows) {
    if (indexes.isEmpty()) {
      indexes = new IdentityHashMap<>(rows.length);
    }
    Object sample = Array.newInstance(rows.getClass().componentType().componentType(), 0);
    long[] entries = new long[2 + rows.length];
    entries[0] = MARK;
    entries[1] = view.wrap(sample).element().ordinal();
    for (int i = 0; i < rows.length; i++) {
      entries[i + 2] = rows[i] == null ? NULL_ROW : indexOf(rows[i]);
    }
    return entries;
  }

  private int indexOf(Object array) {
    Integer known = indexes.put(array, arrays.count());
    if (known != null) {
      indexes.put(array, known);
      return known;
    }
    Element element = view.wrap(array).element();
    bytes.charge(view.size());
    return arrays.add(copiesArrays ? copyOf(array) : array, element, Array.getLength(array));
  }

  /** The JDK's views, such as a {@code subList} or a {@code keySet}, are not serializable. */
  private static Object copyOfView(Object object) {
    return switch (object) {
      case SortedSet<?> set -> new TreeSet<>(set);
      case Set<?> set -> new LinkedHashSet<>(set);
      case Collection<?> items -> new ArrayList<>(items);
      case SortedMap<?, ?> map -> new TreeMap<>(map);
      case Map<?, ?> map -> new LinkedHashMap<>(map);
      case Map.Entry<?, ?> entry -> new AbstractMap.SimpleImmutableEntry<>(entry);
      default -> object;
    };
  }

  private static Object copyOf(Object array) {
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().componentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }

  private static boolean isJdks(Class<?> type) {
    return type.getClassLoader() == null;
  }
}

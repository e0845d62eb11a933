package dev.rankwire.runtime.serialization;

import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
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
 * Writes one object, and keeps its primitive arrays out of the stream. An object that is nothing
 * but such an array, or rows of them, needs no stream: its {@link ArrayIndexes} entries take that
 * place.
 */
final class ObjectWriter extends ObjectOutputStream {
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

  private final ArrayIndexes indexes;

  private ObjectWriter(Bytes bytes, ArrayIndexes indexes) throws IOException {
    super(bytes);
    this.indexes = indexes;
    enableReplaceObject(true);
  }

  static PackedObject pack(@Nullable Object value, String className, long limit)
      throws IOException {
    Bytes bytes = new Bytes(limit);
    ArrayIndexes indexes = new ArrayIndexes(bytes::charge);
    ByteBuffer stream;
    if (value != null && ArrayIndexes.standsFor(value.getClass())) {
      long[] entries = indexes.entriesOf(value);
      stream = ByteBuffer.allocate(Math.multiplyExact(entries.length, Long.BYTES));
      stream.asLongBuffer().put(entries);
    } else {
      ObjectWriter writer = new ObjectWriter(bytes, indexes);
      writer.writeObject(value);
      writer.flush();
      stream = bytes.written();
    }
    PackedObject packed = PackedObject.of(className, stream, indexes.arrays());
    if (packed.size() > limit) {
      throw new TooLarge();
    }
    return packed;
  }

  /** The stream would replace the array as it did the last time, whatever it holds by now. */
  @Override
  public void writeUnshared(@Nullable Object object) throws IOException {
    super.writeUnshared(
        object != null && object.getClass().isArray() ? ArrayIndexes.copyOf(object) : object);
  }

  @Override
  protected void annotateClass(Class<?> type) {
    if (WRITES_ITSELF.get(type)) {
      indexes.copyArrays();
    }
  }

  @Override
  protected Object replaceObject(Object object) {
    Class<?> type = object.getClass();
    if (ArrayIndexes.standsFor(type)) {
      return indexes.entriesOf(object);
    } else if (object instanceof Record record && RecordForm.standsFor(record)) {
      return new RecordForm(record);
    } else if (object instanceof Serializable) {
      return object;
    }
    return isJdks(type) ? copyOfView(object) : object;
  }

  /** The JDK's views, such as a {@code subList} or a {@code keySet}, are not serializable. */
  private static Object copyOfView(Object object) {
    return switch (object) {
      case SortedSet<?> set -> new TreeSet<>(set);
      case Set<?> set -> new LinkedHashSet<>(set);
      case Deque<?> deque -> new ArrayDeque<>(deque);
      case Collection<?> items -> new ArrayList<>(items);
      case SortedMap<?, ?> map -> new TreeMap<>(map);
      case Map<?, ?> map -> new LinkedHashMap<>(map);
      case Map.Entry<?, ?> entry -> new AbstractMap.SimpleImmutableEntry<>(entry);
      default -> object;
    };
  }

  private static boolean isJdks(Class<?> type) {
    return type.getClassLoader() == null;
  }
}

package dev.rankwire.runtime.serialization;

import dev.rankwire.runtime.memory.Element;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ObjectWriter} wrote. */
final class ObjectReader extends ObjectInputStream {
  private final ArrayChain arrays;
  private final ProgramClasses classes = new ProgramClasses();
  private final ReadFilter filter;

  private ObjectReader(PackedObject packed, long maxBytes, long maxDepth) throws IOException {
    super(packed.stream());
    arrays = packed.arrays();
    filter = new ReadFilter(getObjectInputFilter(), packed.size(), maxBytes, maxDepth);
    setObjectInputFilter(filter);
    enableResolveObject(true);
  }

  static @Nullable Object read(PackedObject packed, long maxBytes, long maxDepth)
      throws IOException, ClassNotFoundException {
    ObjectReader reader = new ObjectReader(packed, maxBytes, maxDepth);
    reader.filter.checkArrays(packed.arrays());
    try {
      return reader.readObject();
    } catch (InvalidClassException e) {
      reader.filter.throwRefusal();
      throw e;
    }
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass described)
      throws IOException, ClassNotFoundException {
    Class<?> found = classes.find(described.getName());
    return found != null ? found : super.resolveClass(described);
  }

  @Override
  @SuppressWarnings("deprecation") // The stream needs the class, and makes the instance itself.
  protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
    Class<?>[] interfaces = new Class<?>[names.length];
    for (int i = 0; i < names.length; i++) {
      Class<?> found = classes.find(names[i]);
      if (found == null) {
        throw new ClassNotFoundException(names[i]);
      }
      interfaces[i] = found;
    }
    return Proxy.getProxyClass(classes.loader(), interfaces);
  }

  @Override
  protected @Nullable Object resolveObject(@Nullable Object object) {
    if (object instanceof long[] entries && entries.length > 1 && entries[0] == ObjectWriter.MARK) {
      return entries[1] == ObjectWriter.ONE_ARRAY ? arrayAt(entries[2]) : rowsOf(entries);
    }
    return object;
  }

  private @Nullable Object[] rowsOf(long[] entries) {
    Class<?> rowType = Element.values()[(int) entries[1]].newArray(0).getClass();
    @Nullable Object[] rows = (Object[]) Array.newInstance(rowType, entries.length - 2);
    for (int i = 0; i < rows.length; i++) {
      rows[i] = entries[i + 2] == ObjectWriter.NULL_ROW ? null : arrayAt(entries[i + 2]);
    }
    return rows;
  }

  private Object arrayAt(long index) {
    return arrays.array((int) Objects.checkIndex(index, arrays.count()));
  }
}

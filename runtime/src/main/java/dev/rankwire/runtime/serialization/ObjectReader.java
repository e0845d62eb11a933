package dev.rankwire.runtime.serialization;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Config;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads what {@link ObjectWriter} wrote. */
final class ObjectReader extends ObjectInputStream {
  private final ArrayChain arrays;
  private final ProgramClasses classes = new ProgramClasses();
  private final ReadFilter filter;

  private ObjectReader(PackedObject packed, ByteBuffer stream, long maxBytes, long maxDepth)
      throws IOException {
    super(new ByteArrayInputStream(stream.array(), stream.arrayOffset(), stream.capacity()));
    arrays = packed.arrays();
    filter = new ReadFilter(getObjectInputFilter(), packed, maxBytes, maxDepth);
    setObjectInputFilter(filter);
    enableResolveObject(true);
  }

  static @Nullable Object read(PackedObject packed, long maxBytes, long maxDepth)
      throws IOException, ClassNotFoundException {
    ByteBuffer stream = packed.stream();
    if (stream.capacity() >= Long.BYTES && stream.getLong(0) == ArrayIndexes.MARK) {
      ObjectInputFilter jvms =
          Config.getSerialFilterFactory().apply(null, Config.getSerialFilter());
      ReadFilter filter = new ReadFilter(jvms, packed, maxBytes, maxDepth);
      filter.checkArrays(packed.arrays());
      long[] entries = new long[stream.capacity() / Long.BYTES];
      stream.asLongBuffer().get(entries);
      return ArrayIndexes.resolve(entries, packed.arrays(), filter);
    }
    ObjectReader reader = new ObjectReader(packed, stream, maxBytes, maxDepth);
    reader.filter.checkArrays(packed.arrays());
    try {
      return reader.readObject();
    } catch (InvalidClassException e) {
      reader.filter.throwRefusal();
      throw e;
    }
  }

  UnfinishedRecords records() {
    return filter.records();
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
  protected @Nullable Object resolveObject(@Nullable Object object) throws IOException {
    return object instanceof long[] entries && entries.length > 2 && entries[0] == ArrayIndexes.MARK
        ? ArrayIndexes.resolve(entries, arrays, filter)
        : object;
  }
}

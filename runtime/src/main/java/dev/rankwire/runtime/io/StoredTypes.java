package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.TypeConstructors;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.datatype.TypeTree;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Datatypes as they lie in a file of one data representation. */
public final class StoredTypes {
  public static final StoredTypes NATIVE = new StoredTypes(null);

  private final @Nullable Representation representation;

  /** Null stands for the native representation, which converts nothing. */
  public StoredTypes(@Nullable Representation representation) {
    this.representation = representation;
  }

  /** The type as if it had been made from unaligned values of their stored sizes. */
  public TypeMap mapOf(TypeTree type) {
    Representation stored = representation;
    if (stored == null) {
      return type.map();
    }
    try {
      return type.rebuild(
          predefined ->
              predefined.size() == 0
                  ? predefined
                  : TypeConstructors.contiguous(
                      valuesOf(predefined, stored).storedBytes(), TypeMap.of(BasicType.BYTE)));
    } catch (ArithmeticException e) {
      throw new MpiFailure(ErrorClass.ARG, "the datatype would span more than 2^63 bytes", e);
    }
  }

  /** The memory side of a read or write of {@code count} items. */
  public MemoryItems items(boolean writing, Region memory, long count, TypeTree type) {
    if (representation != null) {
      ValueOrder.checkConvertible(memory, type.map().holdsFloat128());
      StoredValues values = valuesOf(type, representation).times(count);
      return new MemoryItems(writing, memory, new Conversion(representation, values));
    } else if (memory.order() == ValueOrder.FOREIGN && memory.size() > 0) {
      // Such a file may hold either order, so copying and converting could each be wrong.
      throw ValueOrder.needsNative(
          "a native view does not record its byte order, so use an external32 view for a big-endian"
              + " file, or MPI.BYTE for the bytes as they are. Otherwise the call");
    }
    return new MemoryItems(writing, memory, null);
  }

  private static StoredValues valuesOf(TypeTree type, Representation stored) {
    if (type.map().size() == 0) {
      return new StoredValues.Run(BasicType.BYTE, 0, 1, 1);
    }
    return switch (type) {
      case TypeTree.Predefined predefined -> valuesOf(predefined.map(), stored);
      case TypeTree.Derived derived ->
          valuesOf(derived.old(), stored).times(type.map().size() / derived.old().map().size());
      case TypeTree.Struct struct ->
          new StoredValues.Group(
              1,
              IntStream.range(0, struct.fields().size())
                  .mapToObj(
                      i -> valuesOf(struct.fields().get(i), stored).times(struct.blockLengths()[i]))
                  .toList());
    };
  }

  private static StoredValues valuesOf(TypeMap predefined, Representation stored) {
    return valuesOf(Objects.requireNonNull(predefined.basic()), stored);
  }

  private static StoredValues valuesOf(BasicType basic, Representation stored) {
    return basic.halves().isEmpty()
        ? new StoredValues.Run(basic, 1, basic.bytes(), stored.bytesOf(basic))
        : new StoredValues.Group(
            1, basic.halves().stream().map(half -> valuesOf(half, stored)).toList());
  }
}

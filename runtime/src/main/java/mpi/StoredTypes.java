package mpi;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.io.Conversion;
import dev.rankwire.runtime.io.External32;
import dev.rankwire.runtime.io.MemoryItems;
import dev.rankwire.runtime.io.Representation;
import dev.rankwire.runtime.io.ValueLayout;
import dev.rankwire.runtime.memory.Region;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Datatypes as they lie in a file of one representation. */
final class StoredTypes {
  static final StoredTypes NATIVE = new StoredTypes(null);

  private static final Map<String, StoredTypes> BY_NAME =
      new ConcurrentHashMap<>(
          Map.of(
              "native",
              NATIVE,
              "internal",
              NATIVE,
              "external32",
              new StoredTypes(new External32())));

  private final @Nullable Representation representation;

  private StoredTypes(@Nullable Representation representation) {
    this.representation = representation;
  }

  static void register(@Nullable String name, @Nullable DataRepresentation functions) {
    if (name == null
        || name.isEmpty()
        || name.length() > MPI.MAX_DATAREP_STRING
        || functions == null) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "a representation needs its functions, and a name of 1 to "
              + MPI.MAX_DATAREP_STRING
              + " characters");
    }
    if (BY_NAME.putIfAbsent(name, new StoredTypes(new UserRepresentation(name, functions)))
        != null) {
      throw new MpiFailure(ErrorClass.DUP_DATAREP, "the representation '" + name + "' exists");
    }
  }

  static StoredTypes named(@Nullable String name) {
    StoredTypes found = name == null ? null : BY_NAME.get(name);
    if (found == null) {
      throw new MpiFailure(
          ErrorClass.UNSUPPORTED_DATAREP,
          "there is no representation '"
              + name
              + "'; use native, internal, external32, or one from File.registerDatarep");
    }
    return found;
  }

  TypeMap mapOf(Datatype type) {
    TypeMap inMemory = Datatype.mapOf(type);
    return representation == null ? inMemory : Datatype.mapOf(rebuilt(type, representation));
  }

  MemoryItems items(boolean writing, Region memory, long count, Datatype type) {
    return new MemoryItems(
        writing,
        Buffers.inNativeOrder(memory, "reading or writing a file's values"),
        representation == null
            ? null
            : new Conversion(representation, valuesOf(type, representation).times(count)));
  }

  static Datatype predefined(BasicType basic) {
    return switch (basic) {
      case BYTE -> MPI.BYTE;
      case BOOLEAN -> MPI.BOOLEAN;
      case CHAR -> MPI.CHAR;
      case SHORT, SHORT_INT -> MPI.SHORT;
      case INT, INT2 -> MPI.INT;
      case LONG, LONG_INT -> MPI.LONG;
      case FLOAT, FLOAT_INT -> MPI.FLOAT;
      case DOUBLE, DOUBLE_INT -> MPI.DOUBLE;
      case FLOAT_COMPLEX -> MPI.FLOAT_COMPLEX;
      case DOUBLE_COMPLEX -> MPI.DOUBLE_COMPLEX;
      case FLOAT128 -> MPI.FLOAT128;
    };
  }

  private static ValueLayout valuesOf(Datatype type, Representation stored) {
    TypeMap map = Datatype.mapOf(type);
    if (map.size() == 0) {
      return new ValueLayout.Run(BasicType.BYTE, 0, 1, 1);
    } else if (type.getCombiner() == Datatype.Combiner.NAMED) {
      BasicType basic = Objects.requireNonNull(map.basic());
      Datatype first = predefined(basic);
      // Only a pair differs from its first half.
      return first.getSizeBytes() == map.size()
          ? new ValueLayout.Run(basic, 1, (int) map.size(), stored.bytesOf(basic))
          : new ValueLayout.Group(1, List.of(valuesOf(first, stored), valuesOf(MPI.INT, stored)));
    }
    Datatype.Contents contents = type.getContents();
    List<Datatype> parts = contents.datatypes();
    if (type.getCombiner() != Datatype.Combiner.STRUCT) {
      return valuesOf(parts.getFirst(), stored).times(map.size() / parts.getFirst().getSizeBytes());
    }
    return new ValueLayout.Group(
        1,
        IntStream.range(0, parts.size())
            .mapToObj(i -> valuesOf(parts.get(i), stored).times(contents.integers().get(i + 1)))
            .toList());
  }

  /**
   * Makes the type again from unaligned values of their stored sizes. As the standard asks, what
   * was given in items scales with them, and what was given in bytes does not.
   */
  private static Datatype rebuilt(Datatype type, Representation stored) {
    if (type.getCombiner() == Datatype.Combiner.NAMED) {
      return Datatype.createContiguous(valuesOf(type, stored).storedBytes(), MPI.BYTE);
    }
    Datatype.Contents contents = type.getContents();
    Datatype[] parts =
        contents.datatypes().stream().map(part -> rebuilt(part, stored)).toArray(Datatype[]::new);
    List<Long> numbers = contents.integers();
    long[] bytes = contents.addresses().stream().mapToLong(Long::longValue).toArray();
    return switch (type.getCombiner()) {
      case NAMED, DUP -> parts[0];
      case CONTIGUOUS -> Datatype.createContiguous(numbers.get(0), parts[0]);
      case VECTOR ->
          Datatype.createVector(numbers.get(0), numbers.get(1), numbers.get(2), parts[0]);
      case HVECTOR -> Datatype.createHVector(numbers.get(0), numbers.get(1), bytes[0], parts[0]);
      case INDEXED ->
          Datatype.createIndexed(array(numbers, 0, 1, 0), array(numbers, 0, 1, 1), parts[0]);
      case HINDEXED -> Datatype.createHIndexed(array(numbers, 0, 1, 0), bytes, parts[0]);
      case INDEXED_BLOCK ->
          Datatype.createIndexedBlock(numbers.get(1).intValue(), array(numbers, 0, 2, 0), parts[0]);
      case HINDEXED_BLOCK ->
          Datatype.createHIndexedBlock(numbers.get(1).intValue(), bytes, parts[0]);
      case STRUCT -> Datatype.createStruct(array(numbers, 0, 1, 0), bytes, parts);
      case RESIZED -> Datatype.createResized(parts[0], bytes[0], bytes[1]);
      case SUBARRAY ->
          Datatype.createSubarray(
              array(numbers, 0, 1, 0),
              array(numbers, 0, 1, 1),
              array(numbers, 0, 1, 2),
              numbers.getLast().intValue(),
              parts[0]);
      case DARRAY ->
          Datatype.createDarray(
              numbers.get(0).intValue(),
              numbers.get(1).intValue(),
              array(numbers, 2, 3, 0),
              array(numbers, 2, 3, 1),
              array(numbers, 2, 3, 2),
              array(numbers, 2, 3, 3),
              numbers.getLast().intValue(),
              parts[0]);
    };
  }

  /** One of the equally long arrays that follow each other from index {@code first}. */
  private static int[] array(List<Long> numbers, int indexOfLength, int first, int which) {
    int length = numbers.get(indexOfLength).intValue();
    return numbers.stream()
        .skip(first + (long) which * length)
        .limit(length)
        .mapToInt(Long::intValue)
        .toArray();
  }
}

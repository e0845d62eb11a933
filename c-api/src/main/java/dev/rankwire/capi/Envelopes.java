package dev.rankwire.capi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import mpi.Datatype;
import mpi.Datatype.Combiner;

/**
 * A datatype's contents as C sees them. The standard lists a constructor's arguments differently if
 * it was a large-count form, which Java does not tell apart.
 */
final class Envelopes {
  record Arguments(
      List<Long> integers,
      List<Long> addresses,
      List<Long> largeCounts,
      List<Datatype> datatypes) {}

  /** Whether a datatype came from a large-count form, and the same for those it was made from. */
  private record Form(boolean large, List<Form> parts) {}

  private static final Form PLAIN = new Form(false, List.of());

  /** Only the datatypes that are not plain throughout. */
  private static final Map<Datatype, Form> FORMS = Collections.synchronizedMap(new WeakHashMap<>());

  private Envelopes() {}

  static Datatype note(boolean large, Datatype made, Datatype... parts) {
    if (large || (!FORMS.isEmpty() && Arrays.stream(parts).anyMatch(FORMS::containsKey))) {
      FORMS.put(made, new Form(large, Arrays.stream(parts).map(Envelopes::formOf).toList()));
    }
    return made;
  }

  static Datatype derived(Datatype type) {
    if (type.getCombiner() == Combiner.NAMED) {
      throw new MpiFailure(ErrorClass.TYPE, "a predefined datatype has no contents");
    }
    return type;
  }

  static Arguments withoutLargeCounts(Datatype type) {
    Arguments arguments = of(type);
    if (!arguments.largeCounts().isEmpty()) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "the datatype has large counts; use MPI_Type_get_envelope_c and MPI_Type_get_contents_c");
    }
    return arguments;
  }

  static Arguments of(Datatype type) {
    Combiner combiner = type.getCombiner();
    if (combiner == Combiner.NAMED) {
      return new Arguments(List.of(), List.of(), List.of(), List.of());
    }
    Datatype.Contents contents = type.getContents();
    List<Datatype> parts = contents.datatypes();
    Form form = formOf(type);
    for (int i = 0; i < form.parts().size(); i++) {
      if (!form.parts().get(i).equals(PLAIN)) {
        FORMS.put(parts.get(i), form.parts().get(i));
      }
    }
    List<Long> integers = TypeConstants.argumentsToC(combiner, contents.integers());
    // A file's view gives back a datatype whose form was not noted.
    if (!form.large() && integers.stream().allMatch(value -> value == value.intValue())) {
      return new Arguments(integers, contents.addresses(), List.of(), parts);
    }
    List<Long> counts =
        switch (combiner) {
          case SUBARRAY -> integers.subList(1, integers.size() - 1);
          case DARRAY -> integers.subList(3, 3 + integers.get(2).intValue());
          default -> integers.subList(0, integers.size());
        };
    List<Long> large = new ArrayList<>(counts);
    large.addAll(contents.addresses());
    counts.clear();
    return new Arguments(integers, List.of(), large, parts);
  }

  static int[] ints(List<Long> values, long room) {
    return fitting(values, room).stream().mapToInt(Long::intValue).toArray();
  }

  static long[] longs(List<Long> values, long room) {
    return fitting(values, room).stream().mapToLong(Long::longValue).toArray();
  }

  static Datatype[] types(List<Datatype> types, long room) {
    return fitting(types, room).stream().map(Datatypes::returned).toArray(Datatype[]::new);
  }

  private static <T> List<T> fitting(List<T> values, long room) {
    if (values.size() > room) {
      throw new MpiFailure(
          ErrorClass.ARG,
          "an array has room for %d entries, but the datatype's envelope says %d"
              .formatted(room, values.size()));
    }
    return values;
  }

  private static Form formOf(Datatype type) {
    return FORMS.getOrDefault(type, PLAIN);
  }
}

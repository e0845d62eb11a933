package dev.rankwire.capi.generator;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the table says, with every derived form spelled out.
 *
 * @param declarations lines of C for the header
 * @param unsupported names that are exported only to return an error
 */
record Table(
    List<String> declarations,
    List<Constant> constants,
    List<Chapter> chapters,
    List<String> unsupported) {

  /** A function's number is its chapter's, followed by this many bits for its place there. */
  static final int PLACE_BITS = 8;

  private static final Set<String> WIDE_TYPES =
      Set.of("MPI_Aint", "MPI_Count", "MPI_Offset", "MPI_File", "double");

  /** Whether a C type takes eight bytes. Every other takes four. */
  static boolean isWide(String type) {
    return WIDE_TYPES.contains(type)
        || type.contains("*")
        || type.contains("[")
        || type.matches("MPI_T_(enum|.*_handle|pvar_session|event_registration|event_instance)");
  }

  /** A macro, or else a variable that the library exports. */
  record Constant(String type, String name, String value, boolean variable) {}

  record Chapter(String name, List<Function> functions) {}

  /**
   * How a value crosses between C and Java. In the four Java expressions, {@code $} is the value.
   *
   * @param free releases a handle and gives the null handle; empty for a kind that has none
   * @param owner the object whose error handler applies, or null; empty for a kind that has none
   */
  record Kind(String c, String java, String from, String to, String free, String owner) {
    /** A type of the form {@code int/MPI_Count} differs in a function's large-count form. */
    boolean hasLargeForm() {
      return c.contains("/");
    }

    Kind inForm(boolean large) {
      return new Kind(pick(c, large), pick(java, large), from, to, free, owner);
    }

    private static String pick(String types, boolean large) {
      String[] forms = types.split("/");
      return forms[large ? forms.length - 1 : 0];
    }
  }

  enum Mode {
    IN,
    OUT,
    /** An output that the caller may decline with NULL, and that the body may leave null. */
    OPTIONAL,
    INOUT,
    /** A pointer to a handle, which is released and set to the null handle. */
    FREE
  }

  /** {@code length} is an array's, as a Java expression. An output's may be blank. */
  record Parameter(Mode mode, Kind kind, String name, Optional<String> length) {
    boolean isPointer() {
      return mode != Mode.IN || length.isPresent();
    }

    Parameter inForm(boolean large) {
      return new Parameter(mode, kind.inForm(large), name, length);
    }
  }

  /**
   * @param result what it returns, if not an error code
   * @param c statements that run before Java is called, or instead if {@code java} is empty
   */
  record Function(
      String name,
      List<Parameter> parameters,
      Optional<Kind> result,
      boolean large,
      boolean hot,
      List<String> c,
      List<String> java) {

    /** Whether it has a prototype and a profiling name. MPICH's bindings call the others. */
    boolean isPublic() {
      return name.matches("MPIX?_.*");
    }
  }
}

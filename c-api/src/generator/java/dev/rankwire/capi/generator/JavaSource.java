package dev.rankwire.capi.generator;

import static java.util.stream.Collectors.joining;

import dev.rankwire.capi.generator.Table.Chapter;
import dev.rankwire.capi.generator.Table.Constant;
import dev.rankwire.capi.generator.Table.Function;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The constants, a class of entry points for each chapter, and the switch that finds one. A chapter
 * that a program does not use is never loaded.
 */
final class JavaSource {
  private static final String CLASS =
      """
      // Generated from c-api/src/main/table.
      package dev.rankwire.capi;

      import static dev.rankwire.capi.Abi.*;

      import dev.rankwire.runtime.error.ErrorClass;
      import dev.rankwire.runtime.error.MpiFailure;
      import dev.rankwire.runtime.jit.CompilationRoot;
      import java.util.*;
      import mpi.*;

      final class %1$s {
        private %1$s() {}

      %2$s}
      """;

  private static final String SWITCH =
      """
        @CompilationRoot
        static long call(int function, long block) {
          switch (%s) {
      %s      default: throw new IllegalArgumentException("there is no function " + function);
          }
        }
      """;

  private JavaSource() {}

  /** The text of each class, by its name. */
  static Map<String, String> classes(Table table) {
    Map<String, String> members = new HashMap<>();
    members.put("Abi", constants(table.constants()));
    List<String> calls = new ArrayList<>();
    for (Chapter chapter : table.chapters()) {
      String name =
          Arrays.stream(chapter.name().split("-")).map(TableReader::capitalized).collect(joining())
              + "Entries";
      members.put(name, entries(chapter.functions()));
      calls.add(name + ".call(function, block)");
    }
    members.put("Functions", switchOver("function >> " + Table.PLACE_BITS, calls));
    members.replaceAll(CLASS::formatted);
    return members;
  }

  private static String entries(List<Function> functions) {
    List<String> calls =
        functions.stream().map(f -> f.java().isEmpty() ? "" : f.name() + "(block)").toList();
    return switchOver("function & " + ((1 << Table.PLACE_BITS) - 1), calls)
        + functions.stream()
            .filter(function -> !function.java().isEmpty())
            .map(EntryPoint::of)
            .collect(joining());
  }

  private static String switchOver(String selector, List<String> calls) {
    StringBuilder cases = new StringBuilder();
    for (int i = 0; i < calls.size(); i++) {
      if (!calls.get(i).isEmpty()) {
        cases.append("      case %d: return %s;\n".formatted(i, calls.get(i)));
      }
    }
    return SWITCH.formatted(selector, cases);
  }

  private static String constants(List<Constant> constants) {
    StringBuilder text = new StringBuilder();
    StringBuilder errors = new StringBuilder();
    for (Constant constant : constants) {
      String type = Table.isWide(constant.type()) ? "long" : "int";
      text.append(
          "  static final %s %s = %s;\n".formatted(type, constant.name(), constant.value()));
      if (constant.name().matches("MPI(X|_T)?_ERR_.*|MPI_SUCCESS")) {
        String label = constant.name().replace("MPIX_", "MPI_");
        errors.append("      case \"%s\" -> %s;\n".formatted(label, constant.name()));
      }
    }
    return text
        + """

          /** The number of the error class with this label. */
          static int errorClass(String label) {
            return switch (label) {
        %s      default -> MPI_ERR_OTHER;
            };
          }
        """
            .formatted(errors);
  }
}

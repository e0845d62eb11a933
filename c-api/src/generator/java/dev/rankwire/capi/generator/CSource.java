package dev.rankwire.capi.generator;

import static java.util.stream.Collectors.joining;

import dev.rankwire.capi.generator.Table.Chapter;
import dev.rankwire.capi.generator.Table.Constant;
import dev.rankwire.capi.generator.Table.Function;
import dev.rankwire.capi.generator.Table.Kind;
import dev.rankwire.capi.generator.Table.Mode;
import dev.rankwire.capi.generator.Table.Parameter;
import java.util.List;

/** The header, and the functions that put their arguments in a block and pass it to Java. */
final class CSource {
  private static final String HEADER =
      """
      /* Rankwire's MPI for C and C++. It is generated from c-api/src/main/table. */
      #ifndef MPI_INCLUDED
      #define MPI_INCLUDED

      #include <stdint.h>

      #ifdef __cplusplus
      extern "C" {
      #endif

      %s
      #ifdef __cplusplus
      }
      #endif

      #endif
      """;

  private static final String PROLOGUE =
      """
      /* Generated from c-api/src/main/table. */
      #include "jvm.h"

      #pragma GCC visibility push(default)
      #include "mpi.h"

      #define CALLER ((int64_t) __builtin_return_address(0))
      /* A profiling tool may define the plain name, and call the other. */
      #define PLAIN_NAME(name) extern __typeof(P##name) name __attribute__((weak, alias("P" #name)))
      #define UNSUPPORTED(name) int P##name(void) { return MPIR_Refuse(#name); } PLAIN_NAME(name)

      static inline double as_double(int64_t bits) {
        union { int64_t bits; double value; } both = {bits};
        return both.value;
      }

      """;

  private CSource() {}

  static String header(Table table) {
    StringBuilder text = new StringBuilder();
    table.declarations().forEach(line -> text.append(line).append('\n'));
    text.append('\n');
    for (Constant constant : table.constants()) {
      text.append(
          constant.variable()
              ? "extern %s const %s;\n".formatted(constant.type(), constant.name())
              : "#define %s %s\n".formatted(constant.name(), valueOf(constant)));
    }
    for (Chapter chapter : table.chapters()) {
      text.append('\n');
      for (Function function : chapter.functions()) {
        if (function.isPublic()) {
          text.append(prototype("", function)).append(";\n");
          text.append(prototype("P", function)).append(";\n");
        }
      }
    }
    return HEADER.formatted(text);
  }

  static String functions(Table table) {
    StringBuilder text = new StringBuilder(PROLOGUE);
    for (Constant constant : table.constants()) {
      if (constant.variable()) {
        text.append(
            "%s const %s = %s;\n".formatted(constant.type(), constant.name(), valueOf(constant)));
      }
    }
    for (int chapter = 0; chapter < table.chapters().size(); chapter++) {
      List<Function> functions = table.chapters().get(chapter).functions();
      for (int place = 0; place < functions.size(); place++) {
        text.append(definition(functions.get(place), chapter << Table.PLACE_BITS | place));
      }
    }
    table.unsupported().forEach(name -> text.append("UNSUPPORTED(" + name + ");\n"));
    return text.toString();
  }

  /** An {@code int} has no cast, so that the preprocessor can compare it. */
  private static String valueOf(Constant constant) {
    if (constant.type().equals("int")) {
      return constant.value().startsWith("-") ? "(" + constant.value() + ")" : constant.value();
    }
    return "((%s) %s)".formatted(constant.type(), constant.value());
  }

  private static String definition(Function function, int number) {
    StringBuilder text = new StringBuilder("\n");
    text.append(prototype(function.isPublic() ? "P" : "", function)).append(" {\n");
    function.c().forEach(line -> text.append("  ").append(line).append('\n'));
    if (!function.java().isEmpty()) {
      text.append("  int64_t block[] = {CALLER");
      function.parameters().forEach(each -> text.append(", (int64_t) ").append(each.name()));
      String type = resultOf(function);
      String conversion = type.equals("double") ? "as_double" : "(" + type + ") ";
      text.append("};\n  return %s(rankwire_call(%d, block));\n".formatted(conversion, number));
    }
    text.append("}\n");
    return text + (function.isPublic() ? "PLAIN_NAME(" + function.name() + ");\n" : "");
  }

  private static String prototype(String prefix, Function function) {
    String parameters =
        function.parameters().isEmpty()
            ? "void"
            : function.parameters().stream().map(CSource::declaration).collect(joining(", "));
    return "%s %s%s(%s)".formatted(resultOf(function), prefix, function.name(), parameters);
  }

  private static String resultOf(Function function) {
    return function.result().map(Kind::c).orElse("int");
  }

  private static String declaration(Parameter parameter) {
    String type = parameter.kind().c();
    if (type.equals("...")) {
      return type;
    } else if (type.contains("%")) {
      return type.replace("%", parameter.name());
    }
    String start = type.endsWith("*") ? type : type + " ";
    if (parameter.length().isPresent()) {
      return (parameter.mode() == Mode.IN ? "const " : "") + start + parameter.name() + "[]";
    }
    return start + (parameter.isPointer() ? "*" : "") + parameter.name();
  }
}

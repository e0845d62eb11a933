package dev.rankwire.capi.generator;

import dev.rankwire.capi.generator.Table.Function;
import dev.rankwire.capi.generator.Table.Kind;
import dev.rankwire.capi.generator.Table.Mode;
import dev.rankwire.capi.generator.Table.Parameter;
import java.util.List;
import java.util.Map;

/**
 * The Java method for one function: it decodes the arguments, runs the table's statements, and
 * stores the outputs. For a parameter {@code p}, the variable {@code p$} is what C passed.
 */
final class EntryPoint {
  private static final Map<String, String> BOXES =
      Map.of("int", "Integer", "long", "Long", "boolean", "Boolean", "double", "Double");

  private final Function function;
  private final List<Parameter> parameters;
  private final StringBuilder text = new StringBuilder();
  private int depth = 1;

  private EntryPoint(Function function) {
    this.function = function;
    this.parameters = function.parameters();
  }

  static String of(Function function) {
    return new EntryPoint(function).method();
  }

  private String method() {
    text.append(function.hot() ? "\n  @CompilationRoot\n" : "\n");
    line("private static long %s(long block$) {", function.name());
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      boolean wide = parameter.isPointer() || Table.isWide(parameter.kind().c());
      line(
          wide
              ? "long %s$ = CMemory.getLong(block$ + %d);"
              : "int %s$ = (int) CMemory.getLong(block$ + %d);",
          parameter.name(),
          (i + 1) * Long.BYTES);
    }
    line("try {");
    if (function.java().stream().anyMatch(statement -> statement.matches(".*\\blarge\\b.*"))) {
      line("boolean large = %b;", function.large());
    }
    // An array's length may depend on any other argument.
    parameters.stream().filter(each -> each.length().isEmpty()).forEach(this::decode);
    parameters.stream().filter(each -> each.length().isPresent()).forEach(this::decodeArray);
    function.result().ifPresent(kind -> line("%s result;", kind.java()));
    function.java().forEach(statement -> line("%s", statement));
    parameters.stream().filter(each -> each.mode() != Mode.IN).forEach(this::encode);
    line("return %s;", function.result().map(kind -> apply(kind.to(), "result")).orElse("0"));
    line("} catch (Throwable thrown$) {");
    recover();
    line("}");
    line("}");
    return text.toString();
  }

  private void decode(Parameter parameter) {
    Kind kind = parameter.kind();
    String name = parameter.name();
    if (parameter.isPointer() && parameter.mode() != Mode.OPTIONAL) {
      line("CMemory.checkNotNull(%1$s$, \"%1$s\");", name);
    }
    switch (parameter.mode()) {
      case IN -> line("%s %s = %s;", kind.java(), name, apply(kind.from(), name + "$"));
      case OUT -> line("%s %s;", kind.java(), name);
      case OPTIONAL -> line("%s %s = null;", BOXES.getOrDefault(kind.java(), kind.java()), name);
      case INOUT, FREE ->
          line("%s %s = %s;", kind.java(), name, apply(kind.from(), load(kind, name + "$")));
    }
  }

  private void decodeArray(Parameter parameter) {
    Kind kind = parameter.kind();
    String name = parameter.name();
    if (parameter.mode() == Mode.OUT || parameter.mode() == Mode.OPTIONAL) {
      line("%s[] %s%s;", kind.java(), name, parameter.mode() == Mode.OUT ? "" : " = null");
      return;
    }
    line(
        "%1$s[] %2$s = new %1$s[CMemory.length(%2$s$, %3$s, \"%2$s\")];",
        kind.java(), name, parameter.length().orElseThrow());
    line("for (int i$ = 0; i$ < %s.length; i$++) {", name);
    line("%s[i$] = %s;", name, apply(kind.from(), load(kind, element(parameter))));
    line("}");
  }

  private void encode(Parameter parameter) {
    Kind kind = parameter.kind();
    String name = parameter.name();
    if (parameter.mode() == Mode.OPTIONAL) {
      line("if (%1$s$ != 0 && %1$s != null) {", name);
    }
    if (parameter.length().isPresent()) {
      String most = parameter.length().orElseThrow();
      line(
          "for (int i$ = 0, n$$ = CMemory.length(%1$s$, %2$s, \"%1$s\"); i$ < n$$; i$++) {",
          name, most.isBlank() ? name + ".length" : "Math.min(" + name + ".length, " + most + ")");
      store(kind, element(parameter), apply(kind.to(), name + "[i$]"));
      line("}");
    } else if (parameter.mode() == Mode.FREE) {
      store(kind, name + "$", apply(kind.free(), load(kind, name + "$")));
    } else {
      store(kind, name + "$", apply(kind.to(), name));
    }
    if (parameter.mode() == Mode.OPTIONAL) {
      line("}");
    }
  }

  /** After a failure, a handle that was to be made is null, and the error goes to its handler. */
  private void recover() {
    if (function.name().startsWith("MPI_T_")) {
      line("return Errors.withoutHandler(thrown$);");
      return;
    }
    String owner = "";
    for (Parameter parameter : parameters) {
      Kind kind = parameter.kind();
      String raw = parameter.name() + "$";
      if (parameter.length().isPresent()) {
        continue;
      } else if (parameter.name().equals("status") && kind.c().equals("MPI_Status *")) {
        line("Statuses.writeFailed(%s, thrown$);", raw);
      } else if (parameter.mode() == Mode.OUT && !kind.free().isEmpty()) {
        line("if (%s != 0) {", raw);
        store(kind, raw, apply(kind.to(), "null"));
        line("}");
      } else if (owner.isEmpty() && !kind.owner().isEmpty() && parameter.mode() != Mode.OPTIONAL) {
        owner =
            parameter.isPointer()
                ? raw + " == 0 ? null : " + apply(kind.owner(), load(kind, raw))
                : apply(kind.owner(), raw);
      }
    }
    line(
        "return Errors.handle(\"%s\", thrown$, %s);",
        function.name(), owner.isEmpty() ? "null" : owner);
  }

  private static String element(Parameter array) {
    return array.name() + "$ + i$ * " + (Table.isWide(array.kind().c()) ? "8L" : "4L");
  }

  private static String load(Kind kind, String address) {
    return (Table.isWide(kind.c()) ? "CMemory.getLong(" : "CMemory.getInt(") + address + ")";
  }

  private void store(Kind kind, String address, String value) {
    line("CMemory.put%s(%s, %s);", Table.isWide(kind.c()) ? "Long" : "Int", address, value);
  }

  private static String apply(String expression, String value) {
    return expression.replace("$", value);
  }

  private void line(String format, Object... arguments) {
    String line = format.formatted(arguments);
    depth -= line.startsWith("}") ? 1 : 0;
    text.append("  ".repeat(depth)).append(line).append('\n');
    depth += line.endsWith("{") ? 1 : 0;
  }
}

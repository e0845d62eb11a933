package dev.rankwire.capi.generator;

import dev.rankwire.capi.generator.Table.Chapter;
import dev.rankwire.capi.generator.Table.Constant;
import dev.rankwire.capi.generator.Table.Function;
import dev.rankwire.capi.generator.Table.Kind;
import dev.rankwire.capi.generator.Table.Mode;
import dev.rankwire.capi.generator.Table.Parameter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses the table, whose syntax is in docs/internals/c-api.md. */
final class TableReader {
  private static final Pattern FUNCTION =
      Pattern.compile("(\\w+)\\((.*)\\)((?: hot| collective)*)(?: -> (.+))?");
  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?:(out|optional|inout|free) )?(\"[^\"]+\"|\\w+)(?: (\\w+))?(?:\\[(.*)\\])?");
  private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",\\s*(?![^\\[]*\\])");
  private static final Pattern BRACES = Pattern.compile("\\{([^{}]*)\\}");

  /** A line that starts in the first column, and the indented lines below it. */
  private record Entry(String place, String head, List<String> body) {}

  private final Map<String, Kind> kinds = new HashMap<>();
  private final Map<String, String> parameterLists = new HashMap<>();
  private final List<String> declarations = new ArrayList<>();
  private final List<Constant> constants = new ArrayList<>();
  private final List<String> unsupported = new ArrayList<>();
  private final Set<String> defined = new HashSet<>();

  private TableReader() {}

  static Table read(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    files.add(folder.resolve("mpich-abi.txt"));
    files.add(folder.resolve("kinds.txt"));
    try (Stream<Path> chapters = Files.list(folder.resolve("functions"))) {
      chapters.filter(file -> file.toString().endsWith(".txt")).sorted().forEach(files::add);
    }
    return new TableReader().read(files);
  }

  private Table read(List<Path> files) throws IOException {
    // Any file may use the kinds of any other, so functions are read last.
    List<List<Entry>> functions = new ArrayList<>();
    for (Path file : files) {
      functions.add(entriesOf(file).stream().filter(entry -> !define(entry)).toList());
    }
    List<Chapter> chapters = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      String name = files.get(i).getFileName().toString().replace(".txt", "");
      List<Function> all = functions.get(i).stream().flatMap(e -> formsOf(e).stream()).toList();
      if (all.size() > 1 << Table.PLACE_BITS) {
        throw new IllegalArgumentException(name + " has too many functions; split it");
      } else if (!all.isEmpty()) {
        chapters.add(new Chapter(name, all));
      }
    }

    return new Table(declarations, constants, chapters, unsupported);
  }

  private static List<Entry> entriesOf(Path file) throws IOException {
    List<Entry> entries = new ArrayList<>();
    List<String> lines = Files.readAllLines(file);
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).stripTrailing();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      if (line.startsWith(" ")) {
        entries.getLast().body().add(line.strip());
        continue;
      }
      String place = file + ":" + (i + 1);
      StringBuilder head = new StringBuilder(line);
      while (head.charAt(head.length() - 1) == ',') {
        head.append(' ').append(lines.get(++i).strip());
      }
      entries.add(new Entry(place, head.toString(), new ArrayList<>()));
    }
    return entries;
  }

  /** Takes in an entry, unless it is a function. */
  private boolean define(Entry entry) {
    String[] words = entry.head().split(" ", 2);
    String[] items = String.join(" ", entry.body()).split("\\s+");
    switch (words[0]) {
      case "declarations" -> declarations.addAll(entry.body());
      case "constants", "variables" -> {
        for (String item : items) {
          String[] pair = item.split("=");
          constants.add(new Constant(words[1], pair[0], pair[1], words[0].equals("variables")));
        }
      }
      case "kind" -> defineKind(entry, words[1].split(" *(?<= )\\|(?!\\|) *"));
      case "parameters" -> {
        String[] pair = words[1].split(" ", 2);
        parameterLists.put(pair[0], pair[1]);
      }
      case "unsupported" ->
          Arrays.stream(items)
              .flatMap(TableReader::expand)
              .forEach(name -> unsupported.add(fullName(name)));
      default -> {
        return false;
      }
    }
    return true;
  }

  private void defineKind(Entry entry, String[] given) {
    String[] fields = {"", "", "", "$", "$", "", ""};
    System.arraycopy(given, 0, fields, 0, given.length);
    Kind kind = new Kind(fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]);
    if (kinds.put(fields[0], kind) != null) {
      throw error(entry, "the kind " + fields[0] + " is defined twice");
    }
  }

  /** Expands braces as a shell does. */
  private static Stream<String> expand(String pattern) {
    Matcher braces = BRACES.matcher(pattern);
    if (!braces.find()) {
      return Stream.of(pattern);
    }
    String before = pattern.substring(0, braces.start());
    String after = pattern.substring(braces.end());
    return Arrays.stream(braces.group(1).split(",", -1))
        .flatMap(choice -> expand(before + choice + after));
  }

  /** The function, its nonblocking and persistent forms, and the large-count form of each. */
  private List<Function> formsOf(Entry entry) {
    Matcher head = FUNCTION.matcher(entry.head());
    if (!head.matches()) {
      throw error(entry, "this is no function: " + entry.head());
    }
    String name = head.group(1);
    String parameters = head.group(2);
    boolean hot = head.group(3).contains("hot");
    Optional<Kind> result = Optional.ofNullable(head.group(4)).map(kind -> kindOf(entry, kind));
    List<Function> forms = new ArrayList<>(sizesOf(entry, name, parameters, result, hot));
    if (head.group(3).contains("collective")) {
      forms.addAll(
          sizesOf(
              calling(entry, method -> "i" + capitalized(method)),
              "I" + name.toLowerCase(Locale.ROOT),
              parameters + ", out request",
              result,
              false));
      forms.addAll(
          sizesOf(
              calling(entry, method -> method + "Init"),
              name + "_init",
              parameters + ", hints info, out request",
              result,
              false));
    }
    return forms;
  }

  /** A collective's entry, with another method of {@code comm} whose result is the request. */
  private static Entry calling(Entry entry, UnaryOperator<String> method) {
    Pattern call = Pattern.compile("^(comm\\.(?:largeCounts\\(\\)\\.)?)(\\w+)");
    List<String> body =
        entry.body().stream()
            .map(call::matcher)
            .map(line -> line.replaceFirst(m -> "request = $1" + method.apply(m.group(2))))
            .toList();
    return new Entry(entry.place(), entry.head(), body);
  }

  private List<Function> sizesOf(
      Entry entry, String name, String list, Optional<Kind> result, boolean hot) {
    List<Parameter> parameters = parametersOf(entry, list);
    List<String> c = new ArrayList<>();
    List<String> java = new ArrayList<>();
    for (String line : entry.body()) {
      if (line.startsWith("C: ")) {
        c.add(line.substring("C: ".length()));
      } else {
        java.add(line);
      }
    }
    List<Function> forms = new ArrayList<>();
    boolean twoForms = parameters.stream().anyMatch(parameter -> parameter.kind().hasLargeForm());
    for (boolean large : twoForms ? List.of(false, true) : List.of(false)) {
      String full = fullName(name) + (large ? "_c" : "");
      if (!defined.add(full)) {
        throw error(entry, full + " is defined twice");
      }
      List<Parameter> sized = parameters.stream().map(each -> each.inForm(large)).toList();
      forms.add(new Function(full, sized, result, large, hot && !large, c, java));
    }
    return forms;
  }

  private List<Parameter> parametersOf(Entry entry, String list) {
    List<Parameter> parameters = new ArrayList<>();
    for (String text : list.isEmpty() ? new String[0] : COMMA_OUTSIDE_BRACKETS.split(list)) {
      Matcher parts = PARAMETER.matcher(text);
      if (parameterLists.containsKey(text)) {
        parameters.addAll(parametersOf(entry, parameterLists.get(text)));
      } else if (parts.matches()) {
        String mode = Optional.ofNullable(parts.group(1)).orElse("in");
        parameters.add(
            new Parameter(
                Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
                kindOf(entry, parts.group(2)),
                Optional.ofNullable(parts.group(3)).orElse(parts.group(2)),
                Optional.ofNullable(parts.group(4))));
      } else {
        throw error(entry, "this is no parameter: " + text);
      }
    }
    return parameters;
  }

  private Kind kindOf(Entry entry, String name) {
    if (name.startsWith("\"")) {
      String type = name.substring(1, name.length() - 1);
      boolean wide = Arrays.stream(type.split("/")).anyMatch(Table::isWide);
      return new Kind(type, wide ? "long" : "int", "$", "$", "", "");
    } else if (!kinds.containsKey(name)) {
      throw error(entry, "there is no kind " + name);
    }
    return kinds.get(name);
  }

  private static String fullName(String name) {
    return name.startsWith("MPI") ? name : "MPI_" + name;
  }

  static String capitalized(String word) {
    return Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }

  private static IllegalArgumentException error(Entry entry, String message) {
    return new IllegalArgumentException(entry.place() + ": " + message);
  }
}

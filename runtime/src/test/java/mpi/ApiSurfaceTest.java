package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the package to Open MPI's list of members, and the manual's table to the package. */
class ApiSurfaceTest {
  @Test
  void everyMemberOfOpenMpisBindingsExists() throws Exception {
    List<String> rows = resource("java-api.tsv").stream().skip(1).toList();
    List<String> missing = new ArrayList<>();
    for (String row : rows) {
      String[] cells = row.split("\t", -1);
      Class<?> type = Class.forName("mpi." + cells[0].replace('.', '$'));
      boolean found =
          cells[1].matches("class|interface")
              ? (Modifier.isPublic(type.getModifiers()) && hasSupertypes(type, cells[5]))
              : membersOf(type).contains(describe(cells));
      if (!found) {
        missing.add(row);
      }
    }
    assertThat(rows).hasSizeGreaterThan(600);
    assertThat(missing).isEmpty();
  }

  @Test
  void theTableOfFunctionsNamesRealMethods() throws Exception {
    Path page =
        Path.of(System.getProperty("rankwire.checkout"), "docs", "reference", "mpi-functions.md");
    List<String> functions = new ArrayList<>();
    int needless = 0;
    for (String line : Files.readAllLines(page)) {
      if (!line.startsWith("| `")) {
        continue;
      }
      String[] cells = line.replace("`", "").split("\\|", -1);
      String form = cells[2].strip();
      functions.add(cells[1].strip());
      if (form.startsWith("none: ")) {
        needless++;
      } else {
        for (String member : form.split(", ", -1)) {
          assertThat(isPublic(member)).as(member).isTrue();
        }
      }
    }
    assertThat(functions).isEqualTo(resource("mpi-functions.txt"));
    assertThat(Files.readString(page))
        .contains(
            "%d have a Java form and %d need none"
                .formatted(functions.size() - needless, needless));
  }

  private static boolean isPublic(String member) throws ClassNotFoundException {
    String[] parts = member.split("\\.", -1);
    Class<?> type = Class.forName("mpi." + parts[0]);
    return parts.length == 1
        ? type.getConstructors().length > 0
        : Arrays.stream(type.getMethods()).anyMatch(method -> method.getName().equals(parts[1]));
  }

  private static boolean hasSupertypes(Class<?> type, String clause) {
    Set<String> actual = new HashSet<>(Set.of("", "extends", "implements"));
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      actual.add(nameOf(level));
      Arrays.stream(level.getInterfaces()).forEach(face -> actual.add(nameOf(face)));
    }
    return actual.containsAll(List.of(clause.split("[ ,]+", -1)));
  }

  /** The list gives generic methods with their type variables, which reflection gives erased. */
  private static String describe(String[] cells) {
    String result = cells[4].startsWith("<") ? "Struct.Data" : cells[4];
    String parameters = cells[5].replaceFirst("^S,", "Struct,");
    String name = cells[1].equals("constructor") ? "new" : cells[2];
    return describe(
        cells[3].contains("protected"), cells[3].contains("static"), result, name, parameters);
  }

  private static String describe(
      boolean isProtected, boolean isStatic, String result, String name, String parameters) {
    return List.of(isProtected, isStatic, result, name, parameters).toString();
  }

  private static Set<String> membersOf(Class<?> type) {
    Set<String> members = new HashSet<>();
    for (var method : type.getDeclaredMethods()) {
      add(members, method, nameOf(method.getReturnType()), method.getName());
    }
    for (var constructor : type.getDeclaredConstructors()) {
      add(members, constructor, "", "new");
    }
    for (var field : type.getDeclaredFields()) {
      add(members, field, nameOf(field.getType()), field.getName());
    }
    return members;
  }

  private static void add(Set<String> members, Member member, String result, String name) {
    int modifiers = member.getModifiers();
    String parameters =
        member instanceof Executable code
            ? Arrays.stream(code.getParameterTypes())
                .map(ApiSurfaceTest::nameOf)
                .collect(joining(", "))
            : "";
    if (Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers)) {
      members.add(
          describe(
              Modifier.isProtected(modifiers),
              Modifier.isStatic(modifiers),
              result,
              name,
              parameters));
    }
  }

  private static String nameOf(Class<?> type) {
    return type.getTypeName().replaceFirst(".*\\.", "").replace('$', '.');
  }

  private static List<String> resource(String name) throws IOException {
    try (InputStream in = ApiSurfaceTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}

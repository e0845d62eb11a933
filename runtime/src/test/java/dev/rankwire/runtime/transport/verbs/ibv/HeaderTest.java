package dev.rankwire.runtime.transport.verbs.ibv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler check every offset, size and constant of the binding. */
class HeaderTest {
  private static final String INCLUDES =
      """
      #include <infiniband/verbs.h>
      #include <stddef.h>
      """;

  @TempDir Path folder;

  @BeforeAll
  static void needsHeaders() {
    assumeTrue(
        "true".equals(System.getenv("CI"))
            || Files.exists(Path.of("/usr/include/infiniband/verbs.h")),
        "install gcc and libibverbs-dev");
  }

  @Test
  void everyOffsetAndConstantMatchesTheHeaders() throws Exception {
    List<String> claims = new ArrayList<>();
    List<Class<?>> structs = new ArrayList<>(List.of(Structs.class.getDeclaredClasses()));
    structs.addAll(List.of(ProviderAbi.class.getDeclaredClasses()));
    for (Class<?> struct : structs) {
      String name = "struct ibv" + struct.getSimpleName().replaceAll("[A-Z]", "_$0");
      for (Field field : struct.getDeclaredFields()) {
        claims.add(claim(name.toLowerCase(Locale.ROOT), field));
      }
    }
    List<Field> constants = new ArrayList<>(List.of(Constants.class.getDeclaredFields()));
    constants.addAll(List.of(ProviderAbi.class.getDeclaredFields()));
    for (Field constant : constants) {
      claims.add(constant.getName() + " == " + constant.getInt(null));
    }
    assertThat(claims).hasSizeGreaterThan(100);
    assertThat(complaintsAbout(claims)).isEmpty();
  }

  @Test
  void aWrongOffsetIsCaught() throws Exception {
    assertThat(complaintsAbout(List.of("offsetof(struct ibv_wc, status) == 12")))
        .contains("offsetof(struct ibv_wc, status) == 12");
  }

  private static String claim(String struct, Field field) throws IllegalAccessException {
    Structs.Member nested = field.getAnnotation(Structs.Member.class);
    String member = nested == null ? field.getName().toLowerCase(Locale.ROOT) : nested.value();
    return switch (field.getName()) {
      case "BYTES" -> "sizeof(" + struct + ") == " + field.getInt(null);
      case "ROOM" -> "sizeof(" + struct + ") <= " + field.getInt(null);
      default -> "offsetof(" + struct + ", " + member + ") == " + field.getInt(null);
    };
  }

  private String complaintsAbout(List<String> claims) throws Exception {
    StringBuilder source = new StringBuilder(INCLUDES);
    claims.forEach(claim -> source.append("_Static_assert(%s, \"%s\");\n".formatted(claim, claim)));
    Path file = Files.writeString(folder.resolve("claims.c"), source);
    Process compiler =
        new ProcessBuilder("gcc", "-w", "-fsyntax-only", file.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    return compiler.waitFor() == 0 ? "" : "gcc failed: " + output;
  }
}

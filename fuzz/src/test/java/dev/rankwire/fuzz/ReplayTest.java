package dev.rankwire.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Gives each target its corpus, and every input on which Jazzer has ever made it fail. */
class ReplayTest {
  private static final Path MODULE = Path.of(System.getProperty("rankwire.checkout"), "fuzz");

  static List<String> targets() throws IOException {
    Path sources = MODULE.resolve("src/test/java");
    try (Stream<Path> files = Files.walk(sources)) {
      return files
          .map(file -> sources.relativize(file).toString())
          .filter(file -> file.endsWith("Fuzzer.java"))
          .map(file -> file.replace(".java", "").replace('/', '.'))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void holdsForEveryKeptInput(String className) throws Exception {
    Class<?> target = Class.forName(className);
    Method run = target.getMethod("fuzzerTestOneInput", byte[].class);
    for (String folder : List.of("corpus", "findings")) {
      Path file = MODULE.resolve(folder).resolve(target.getSimpleName() + ".txt");
      List<String> inputs = Files.exists(file) ? Files.readAllLines(file) : List.of();
      if (folder.equals("corpus")) {
        assertThat(inputs).as(file.toString()).isNotEmpty();
      }
      for (String input : inputs) {
        Object bytes = Base64.getDecoder().decode(input);
        assertDoesNotThrow(() -> run.invoke(null, bytes), () -> file + " has " + input);
      }
    }
  }
}

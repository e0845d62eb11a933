package dev.rankwire.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Builds and runs each of the C programs that test the library's functions. */
@Tag("peers")
class CFunctionsTest {
  private static final Path SOURCES = Workspace.CHECKOUT.resolve("c-api/src/test/c");

  @RegisterExtension final Workspace work = new Workspace();

  static List<String> programs() throws IOException {
    try (Stream<Path> files = Files.list(SOURCES)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".c"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("programs")
  void passes(String name) throws Exception {
    String source = SOURCES.resolve(name).toString();
    work.rankwire("mpicc", "-Wall", "-Werror", "-pthread", source, "-lm", "-o", "program")
        .expectStatus(0);
    work.rankwire("mpiexec", "--library", "rankwire", "-n", "4", "./program").expectStatus(0);
  }
}

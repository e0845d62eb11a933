package dev.rankwire.capi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoverageTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("rankwire.checkout"));

  /** A name that is exported only to return an error has no prototype. */
  @Test
  void everyFunctionOfTheStandardIsWritten() throws IOException {
    List<String> standard =
        Files.readAllLines(CHECKOUT.resolve("runtime/src/test/resources/mpi/mpi-functions.txt"));
    String header =
        Files.readString(CHECKOUT.resolve("c-api/target/generated-sources/include/mpi.h"));
    assertThat(standard).hasSizeGreaterThan(400);
    assertThat(standard).filteredOn(name -> !header.contains(" " + name + "(")).isEmpty();
  }
}

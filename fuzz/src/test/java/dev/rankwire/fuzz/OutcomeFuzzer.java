package dev.rankwire.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rankwire.pmi.protocol.PodOutcome;

/** A container's termination message, which any program can write and the operator reads. */
public final class OutcomeFuzzer {
  private OutcomeFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    PodOutcome.parse(new String(data, UTF_8))
        .ifPresent(
            outcome ->
                assertEquals(
                    outcome.failure(), PodOutcome.parse(outcome.encode()).orElseThrow().failure()));
  }
}

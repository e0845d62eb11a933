package dev.rankwire.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private Instant now = Instant.EPOCH;

  private String overTwelveSeconds(boolean terminal) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ProgressBar bar = new ProgressBar(3 << 20, new PrintStream(out), terminal, () -> now)) {
      for (int mebibytes = 1; mebibytes <= 2; mebibytes++) {
        now = now.plusSeconds(6);
        bar.show(mebibytes << 20);
      }
    }
    return out.toString(UTF_8);
  }

  @Test
  void aTerminalGetsABarThatLeavesNothingAndALogGetsFewLines() {
    String line = "rankwire: shipping [################        ]  66% of 3.0 MiB";
    assertThat(overTwelveSeconds(true)).contains(" 33% ").endsWith("\r\033[K" + line + "\r\033[K");
    assertThat(overTwelveSeconds(false)).isEqualTo(line + "\n");
  }
}

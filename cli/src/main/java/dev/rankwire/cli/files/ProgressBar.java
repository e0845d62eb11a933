package dev.rankwire.cli.files;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.cli.text.Words;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Shows how far an upload is: as a bar on a terminal, and elsewhere as a line now and then. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 24;
  private static final String CLEAR_LINE = "\r\033[K";

  private final long total;
  private final PrintStream out;
  private final boolean terminal;
  private final InstantSource clock;
  private Instant shown;

  ProgressBar(long total) {
    this(total, System.err, Descriptor.STANDARD_ERROR.isTerminal(), InstantSource.system());
  }

  ProgressBar(long total, PrintStream out, boolean terminal, InstantSource clock) {
    this.total = total;
    this.out = out;
    this.terminal = terminal;
    this.clock = clock;
    shown = clock.instant();
  }

  void show(long done) {
    if (clock.instant().isBefore(shown.plus(Duration.ofMillis(terminal ? 100 : 10_000)))) {
      return;
    }
    shown = clock.instant();
    int filled = (int) (WIDTH * done / total);
    String text =
        "rankwire: shipping [%s%s] %3d%% of %s"
            .formatted(
                "#".repeat(filled),
                " ".repeat(WIDTH - filled),
                100 * done / total,
                Words.bytes(total));
    out.print(terminal ? CLEAR_LINE + text : text + "\n");
  }

  @Override
  public void close() {
    if (terminal) {
      out.print(CLEAR_LINE);
    }
  }
}

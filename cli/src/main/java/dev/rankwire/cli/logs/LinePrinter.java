package dev.rankwire.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.cli.text.Words;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the lines of some ranks to standard output.
 *
 * @param ranks empty for all
 * @param job what starts each line, where the lines of several jobs mix
 */
public record LinePrinter(Set<Integer> ranks, boolean prefix, boolean timestamps, String job)
    implements Consumer<LogLine> {
  /** What a process that SIGPIPE has killed exits with. */
  private static final int BROKEN_PIPE = 141;

  public LinePrinter(Set<Integer> ranks, boolean prefix, boolean timestamps) {
    this(ranks, prefix, timestamps, "");
  }

  @Override
  public void accept(LogLine line) {
    String text = format(line);
    if (text != null) {
      System.out.writeBytes(text.getBytes(ISO_8859_1));
      if (System.out.checkError()) {
        Words.remark("cannot write to standard output");
        Runtime.getRuntime().halt(BROKEN_PIPE);
      }
    }
  }

  /** Null for another rank's line. One whose rank is not known is shown. */
  @Nullable String format(LogLine line) {
    OptionalInt rank = line.rank();
    if (!ranks.isEmpty() && rank.isPresent() && !ranks.contains(rank.getAsInt())) {
      return null;
    }
    String writer =
        rank.isPresent() ? Integer.toString(rank.getAsInt()) : Words.ranges(line.pod().ranks());
    return (timestamps ? line.time() + " " : "")
        + (job.isEmpty() ? "" : "[" + job + "] ")
        + (prefix ? "[" + writer + "] " : "")
        + line.untagged()
        + "\n";
  }
}

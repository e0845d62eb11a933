package dev.rankwire.agent.mpirun;

import dev.rankwire.pmi.protocol.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the ranks have lately written through mpirun, which does not say who wrote what. Standard
 * error is kept apart, so that the other ranks' progress does not bury one's traceback.
 */
final class RecentOutput {
  private static final int KEPT_LINES = 200;
  private static final int MAX_LINES = 20;
  private static final int MIN_OUTPUT_LINES = 4;
  private static final int MAX_LINE_LENGTH = 240;

  private record Line(long number, String text) {}

  private final Deque<Line> output = new ArrayDeque<>();
  private final Deque<Line> errors = new ArrayDeque<>();
  private long count;

  synchronized void add(String line, boolean isError) {
    Deque<Line> stream = isError ? errors : output;
    stream.add(new Line(count++, line.substring(0, Math.min(line.length(), MAX_LINE_LENGTH))));
    if (stream.size() > KEPT_LINES) {
      stream.remove();
    }
  }

  /** In the order of their arrival, without mpirun's own reports. */
  synchronized List<String> lastLines() {
    List<Line> ofErrors = last(errors, MAX_LINES - MIN_OUTPUT_LINES);
    return Stream.concat(ofErrors.stream(), last(output, MAX_LINES - ofErrors.size()).stream())
        .sorted(Comparator.comparingLong(Line::number))
        .map(Line::text)
        .toList();
  }

  private static List<Line> last(Deque<Line> stream, int most) {
    List<Line> all = List.copyOf(stream);
    List<String> texts = all.stream().map(Line::text).toList();
    List<Line> kept = new ArrayList<>();
    int next = 0;
    while (next < all.size()) {
      int report = LauncherMessages.reportAt(texts, next);
      if (report == 0 && !Text.oneLine(texts.get(next), MAX_LINE_LENGTH).isBlank()) {
        kept.add(all.get(next));
      }
      next += Math.max(1, report);
    }
    return kept.subList(Math.max(0, kept.size() - most), kept.size());
  }
}

package dev.rankwire.cli.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws results as SVG: a panel for each benchmark, with logarithmic axes except for shares. */
final class Plot {
  private static final int COLUMNS = 4;
  private static final int HEADING = 40;
  private static final int PANEL_WIDTH = 320;
  private static final int PANEL_HEIGHT = 220;
  private static final int LEFT = 70;
  private static final int TOP = 30;
  private static final int WIDTH = 225;
  private static final int HEIGHT = 150;
  private static final int MAX_SIZE_LABELS = 6;
  private static final String INK = "#1f5fa8";

  private final StringBuilder svg = new StringBuilder();

  private Plot() {}

  static String draw(String heading, List<Result> results) {
    Map<Benchmark, List<Result>> series =
        results.stream().collect(groupingBy(Result::benchmark, LinkedHashMap::new, toList()));
    int width = Math.clamp(series.size(), 1, COLUMNS) * PANEL_WIDTH;
    int height = HEADING + Math.ceilDiv(series.size(), COLUMNS) * PANEL_HEIGHT;
    Plot plot = new Plot();
    plot.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif'"
            + " font-size='11'><rect width='100%%' height='100%%' fill='white'/>"
            + "<text x='12' y='24' font-size='15'>%s</text>",
        width, height, heading);
    int panel = 0;
    for (List<Result> points : series.values()) {
      plot.add(
          "<g transform='translate(%d %d)'>",
          panel % COLUMNS * PANEL_WIDTH + LEFT, HEADING + panel / COLUMNS * PANEL_HEIGHT + TOP);
      plot.panel(points);
      plot.add("</g>");
      panel++;
    }
    plot.add("</svg>");
    return plot.svg.toString();
  }

  private void panel(List<Result> points) {
    Benchmark benchmark = points.getFirst().benchmark();
    boolean share = benchmark.unit() == Unit.SHARE;
    DoubleSummaryStatistics range = points.stream().mapToDouble(Result::value).summaryStatistics();
    int low = share ? 0 : (int) Math.floor(Math.log10(range.getMin()));
    int high = share ? 4 : (int) Math.floor(Math.log10(range.getMax())) + 1;
    add(
        "<text y='-12' font-size='13' font-weight='bold'>%s (%s)</text>",
        benchmark.label(), benchmark.unit().symbol());
    for (int line = low; line <= high; line++) {
      String label =
          share ? Integer.toString(line * 25) : BigDecimal.valueOf(1, -line).toPlainString();
      double y = height(line, low, high);
      add("<path d='M0 %.1fh%d' stroke='#ddd'/>", y, WIDTH);
      add("<text x='-6' y='%.1f' text-anchor='end'>%s</text>", y + 4, label);
    }
    StringBuilder curve = new StringBuilder();
    int labelEvery = Math.ceilDiv(points.size(), MAX_SIZE_LABELS);
    // Sizes double, so even steps make a logarithmic axis.
    for (int i = 0; i < points.size(); i++) {
      Result point = points.get(i);
      double x = points.size() == 1 ? WIDTH / 2.0 : (double) WIDTH * i / (points.size() - 1);
      double y = height(share ? point.value() / 25 : Math.log10(point.value()), low, high);
      curve.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
      add(
          "<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'><title>%s: %s</title></circle>",
          x, y, INK, size(point.bytes()), point.figure());
      if (i % labelEvery == 0) {
        add(
            "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
            x, HEIGHT + 16, size(point.bytes()));
      }
    }
    add("<polyline points='%s' fill='none' stroke='%s' stroke-width='1.5'/>", curve, INK);
  }

  private static double height(double level, int low, int high) {
    return HEIGHT * (high - level) / (high - low);
  }

  private static String size(int bytes) {
    if (bytes > 0 && bytes % (1 << 20) == 0) {
      return (bytes >> 20) + " MiB";
    }
    return bytes > 0 && bytes % (1 << 10) == 0 ? (bytes >> 10) + " KiB" : bytes + " B";
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is a library's, and pods have none.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}

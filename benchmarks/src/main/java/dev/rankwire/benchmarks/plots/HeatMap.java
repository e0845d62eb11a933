package dev.rankwire.benchmarks.plots;

import java.util.List;

/** Ratios by operation and size, in three bands that differ in lightness as well as hue. */
final class HeatMap {
  private static final int LEFT = 190;
  private static final int TOP = 112;
  private static final int CELL_WIDTH = 96;
  private static final int CELL_HEIGHT = 30;
  private static final int LEGEND_STEP = 150;

  private enum Band {
    AHEAD("1 or less", "#7db9e3", Svg.INK),
    NEAR("Over 1, up to 1.5", "#fdebc8", Svg.INK),
    BEHIND("Over 1.5", "#a84300", "white");

    final String label;
    final String fill;
    final String ink;

    Band(String label, String fill, String ink) {
      this.label = label;
      this.fill = fill;
      this.ink = ink;
    }

    static Band of(double ratio) {
      if (ratio <= 1) {
        return AHEAD;
      }
      return ratio <= 1.5 ? NEAR : BEHIND;
    }
  }

  private HeatMap() {}

  static String draw(String title, Table table) {
    Svg svg = new Svg(title, "Rankwire's time over the fastest peer's. Below 1 is ahead.");
    legend(svg);
    List<String> sizes = table.header().cells();
    for (int column = 1; column < sizes.size(); column++) {
      svg.text(left(column) + CELL_WIDTH / 2.0, TOP - 8, "middle", sizes.get(column));
    }
    int top = TOP;
    for (Row row : table.rows()) {
      row(svg, row, top);
      top += CELL_HEIGHT;
    }
    int right = Math.max(left(sizes.size()), Band.values().length * LEGEND_STEP);
    return svg.finish(right + Svg.MARGIN, top + Svg.MARGIN);
  }

  private static void legend(Svg svg) {
    int x = Svg.MARGIN;
    for (Band band : Band.values()) {
      svg.add("<rect x='%d' y='65' width='14' height='14' fill='%s'/>", x, band.fill);
      svg.text(x + 20, 76, "start", band.label);
      x += LEGEND_STEP;
    }
  }

  private static void row(Svg svg, Row row, int top) {
    int baseline = top + CELL_HEIGHT / 2 + 4;
    svg.text(LEFT - 10, baseline, "end", row.label());
    for (int column = 1; column < row.cells().size(); column++) {
      int left = left(column);
      String figure = row.cells().get(column);
      row.figure(column)
          .ifPresent(
              ratio -> {
                Band band = Band.of(ratio);
                svg.add(
                    "<rect x='%d' y='%d' width='%d' height='%d' fill='%s' stroke='white'/>",
                    left, top, CELL_WIDTH, CELL_HEIGHT, band.fill);
                svg.add(
                    "<text x='%d' y='%d' text-anchor='middle' fill='%s'>%s</text>",
                    left + CELL_WIDTH / 2, baseline, band.ink, figure);
              });
    }
  }

  private static int left(int column) {
    return LEFT + (column - 1) * CELL_WIDTH;
  }
}

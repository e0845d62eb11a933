package dev.rankwire.cli.text;

import java.util.ArrayList;
import java.util.List;

/** Columns in the manner of {@code kubectl get}. */
public final class Table {
  private static final int GAP = 3;

  private final List<List<String>> rows = new ArrayList<>();

  /** The first row is usually the heading. */
  public Table row(List<?> cells) {
    rows.add(cells.stream().map(cell -> Words.plain(String.valueOf(cell))).toList());
    return this;
  }

  public String render() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String cell = row.get(column);
        line.append(Colour.ofPhase(cell)).repeat(' ', widths[column] - cell.length() + GAP);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}

package dev.rankwire.examples;

import java.util.Arrays;

/**
 * Consecutive rows of a square plate, whose top edge is held at 100 degrees and whose other edges
 * at 0. A halo row above and below the band stands for the neighbouring band, or for the edge.
 */
final class Band {
  private static final double HOT = 100;

  private final int width;
  private final int height;
  private double[][] rows;
  private double[][] nextRows;

  Band(int width, int firstRow, int height) {
    this.width = width;
    this.height = height;
    rows = new double[height + 2][width];
    nextRows = new double[height + 2][width];
    if (firstRow == 0) {
      Arrays.fill(rows[0], HOT);
      Arrays.fill(nextRows[0], HOT);
    }
  }

  int height() {
    return height;
  }

  /** Rows 1 to {@code height} are the band's own; 0 and {@code height + 1} are the halo. */
  double[] row(int index) {
    return rows[index];
  }

  /** Makes each cell the mean of its four neighbours, and returns the largest change. */
  double step() {
    double largestChange = 0;
    for (int y = 1; y <= height; y++) {
      for (int x = 0; x < width; x++) {
        double left = x > 0 ? rows[y][x - 1] : 0;
        double right = x < width - 1 ? rows[y][x + 1] : 0;
        nextRows[y][x] = (rows[y - 1][x] + rows[y + 1][x] + left + right) / 4;
        largestChange = Math.max(largestChange, Math.abs(nextRows[y][x] - rows[y][x]));
      }
    }
    double[][] previous = rows;
    rows = nextRows;
    nextRows = previous;
    return largestChange;
  }

  /** The band's own cells, row after row. */
  double[] cells() {
    double[] cells = new double[height * width];
    for (int y = 0; y < height; y++) {
      System.arraycopy(rows[y + 1], 0, cells, y * width, width);
    }
    return cells;
  }

  /** The reverse of {@link #cells}. */
  void setCells(double[] cells) {
    for (int y = 0; y < height; y++) {
      System.arraycopy(cells, y * width, rows[y + 1], 0, width);
    }
  }
}

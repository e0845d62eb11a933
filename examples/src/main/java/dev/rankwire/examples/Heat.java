package dev.rankwire.examples;

import java.util.Arrays;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Heat spreading through a square plate, by Jacobi iteration: {@code Heat [WIDTH [STEPS]]}.
 *
 * <p>Each rank owns a band of rows, and trades its outermost rows with its neighbours before every
 * step. No sum crosses ranks, so the result is the same, bit for bit, for any number of them. Rank
 * 0 checks that against a serial run.
 */
public final class Heat {
  private static final int MAX_WIDTH = 20_000;
  private static final int TAG = 0;

  private final Intracomm world;
  private final int rank;
  private final int size;
  private final int width;

  private Heat(Intracomm world, int width) {
    this.world = world;
    this.rank = world.getRank();
    this.size = world.getSize();
    this.width = width;
  }

  public static void main(String[] args) {
    MPI.Init(args);
    int width = args.length > 0 ? Integer.parseInt(args[0]) : 200;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 300;
    if (width < MPI.COMM_WORLD.getSize() || width > MAX_WIDTH || steps < 1) {
      throw new IllegalArgumentException(
          "WIDTH must be from the number of ranks to " + MAX_WIDTH + ", and STEPS at least 1");
    }
    new Heat(MPI.COMM_WORLD, width).solve(steps);
    MPI.Finalize();
  }

  private void solve(int steps) {
    var band = new Band(width, firstRow(rank), heightOf(rank));
    double[] change = {0};
    for (int step = 0; step < steps; step++) {
      exchangeHalos(band);
      change[0] = band.step();
    }
    world.allReduce(change, 1, MPI.DOUBLE, MPI.MAX);

    if (rank == 0) {
      report(collectPlate(band), change[0], steps);
    } else {
      world.send(band.cells(), band.height() * width, MPI.DOUBLE, 0, TAG);
    }
  }

  private int firstRow(int owner) {
    return (int) ((long) owner * width / size);
  }

  private int heightOf(int owner) {
    return firstRow(owner + 1) - firstRow(owner);
  }

  private void exchangeHalos(Band band) {
    int above = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    int below = rank < size - 1 ? rank + 1 : MPI.PROC_NULL;
    shift(band.row(1), above, band.row(band.height() + 1), below);
    shift(band.row(band.height()), below, band.row(0), above);
  }

  private void shift(double[] row, int to, double[] halo, int from) {
    world.sendRecv(row, width, MPI.DOUBLE, to, TAG, halo, width, MPI.DOUBLE, from, TAG);
  }

  private double[] collectPlate(Band own) {
    double[] plate = Arrays.copyOf(own.cells(), width * width);
    for (int owner = 1; owner < size; owner++) {
      var place = MPI.slice(plate, firstRow(owner) * width);
      world.recv(place, heightOf(owner) * width, MPI.DOUBLE, owner, TAG);
    }
    return plate;
  }

  private void report(double[] plate, double change, int steps) {
    var serial = new Band(width, 0, width);
    double serialChange = 0;
    for (int step = 0; step < steps; step++) {
      serialChange = serial.step();
    }
    if (!Arrays.equals(plate, serial.cells()) || change != serialChange) {
      throw new IllegalStateException("the result differs from the serial run's");
    }
    System.out.println(
        String.format(
            Locale.ROOT,
            "heat: %d x %d cells, %d steps: mean %.9f, last change %.9f, matches the serial run",
            width,
            width,
            steps,
            Arrays.stream(plate).average().orElseThrow(),
            change));
  }
}

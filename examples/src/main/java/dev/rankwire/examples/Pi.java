package dev.rankwire.examples;

import java.util.Locale;
import mpi.MPI;

/** Integrates 4 / (1 + x²) from 0 to 1 by the midpoint rule. The ranks take turns at the strips. */
public final class Pi {
  private static final int STRIPS = 1_000_000;

  private Pi() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int size = MPI.COMM_WORLD.getSize();

    double[] mine = {0};
    for (int strip = rank; strip < STRIPS; strip += size) {
      double x = (strip + 0.5) / STRIPS;
      mine[0] += 4 / (1 + x * x);
    }
    double[] total = {0};
    MPI.COMM_WORLD.reduce(mine, total, 1, MPI.DOUBLE, MPI.SUM, 0);

    if (rank == 0) {
      System.out.println(String.format(Locale.ROOT, "pi is about %.10f", total[0] / STRIPS));
    }
    MPI.Finalize();
  }
}

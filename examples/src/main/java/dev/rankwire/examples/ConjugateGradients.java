package dev.rankwire.examples;

import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/**
 * Solves a tridiagonal system by conjugate gradients, and compares the result with the known
 * solution. In this pipelined form (Ghysels and Vanroose) an iteration needs one allreduce, and it
 * runs in the background of the matrix product.
 */
public final class ConjugateGradients {
  private static final int UNKNOWNS = 20_000;
  private static final double DIAGONAL = 2.1;
  private static final double RESIDUAL_TOLERANCE = 1e-10;
  private static final double ERROR_TOLERANCE = 1e-7;
  private static final int MAX_ITERATIONS = 1000;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int size = world.getSize();
  private final int first = UNKNOWNS * rank / size;
  private final int rows = UNKNOWNS * (rank + 1) / size - first;

  private ConjugateGradients() {}

  public static void main(String[] args) {
    MPI.Init(args);
    boolean solved = new ConjugateGradients().solveAndCheck();
    MPI.Finalize();
    System.exit(solved ? 0 : 1);
  }

  private boolean solveAndCheck() {
    double[] solution = new double[rows];
    for (int i = 0; i < rows; i++) {
      solution[i] = (first + i) * 7919 % 101 / 100.0;
    }
    double[] b = new double[rows];
    multiply(solution, b);

    double[] x = new double[rows];
    int iterations = solve(b, x);

    double[] error = {0};
    for (int i = 0; i < rows; i++) {
      error[0] = Math.max(error[0], Math.abs(x[i] - solution[i]));
    }
    world.allReduce(error, 1, MPI.DOUBLE, MPI.MAX);
    boolean solved = error[0] < ERROR_TOLERANCE;
    if (rank == 0) {
      System.out.printf(
          Locale.ROOT,
          "%s %d unknowns in %d iterations; the largest error is %.0e%n",
          solved ? "solved" : "FAILED to solve",
          UNKNOWNS,
          iterations,
          error[0]);
    }
    return solved;
  }

  /** Improves {@code x}, which starts at zero, and returns the number of iterations. */
  private int solve(double[] b, double[] x) {
    // With residual r and direction p, the recurrences keep w = Ar, q = Aw, s = Ap and z = As.
    double[] r = b.clone();
    double[] p = new double[rows];
    double[] w = new double[rows];
    double[] q = new double[rows];
    double[] s = new double[rows];
    double[] z = new double[rows];
    multiply(r, w);
    double[] dots = new double[2];
    double initial = 0;
    double previous = 0;
    double alpha = 0;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      dots[0] = dot(r, r);
      dots[1] = dot(w, r);
      Request sums = world.iAllReduce(dots, 2, MPI.DOUBLE, MPI.SUM);
      multiply(w, q);
      sums.waitFor();

      // Every rank has the same bits, so all stop in the same iteration.
      initial = iteration == 0 ? dots[0] : initial;
      if (Math.sqrt(dots[0] / initial) < RESIDUAL_TOLERANCE) {
        return iteration;
      }
      double beta = iteration == 0 ? 0 : dots[0] / previous;
      alpha = dots[0] / (iteration == 0 ? dots[1] : dots[1] - beta * dots[0] / alpha);
      previous = dots[0];
      for (int i = 0; i < rows; i++) {
        z[i] = q[i] + beta * z[i];
        s[i] = w[i] + beta * s[i];
        p[i] = r[i] + beta * p[i];
        x[i] += alpha * p[i];
        r[i] -= alpha * s[i];
        w[i] -= alpha * z[i];
      }
    }
    return MAX_ITERATIONS;
  }

  /** Multiplies by the matrix, which has {@link #DIAGONAL} on its diagonal and -1 beside it. */
  private void multiply(double[] in, double[] out) {
    int below = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    int above = rank < size - 1 ? rank + 1 : MPI.PROC_NULL;
    double before = shift(in[rows - 1], above, below);
    double after = shift(in[0], below, above);
    for (int i = 0; i < rows; i++) {
      out[i] = DIAGONAL * in[i] - (i > 0 ? in[i - 1] : before) - (i < rows - 1 ? in[i + 1] : after);
    }
  }

  private double shift(double value, int to, int from) {
    double[] received = {0};
    world.sendRecv(new double[] {value}, 1, MPI.DOUBLE, to, 0, received, 1, MPI.DOUBLE, from, 0);
    return received[0];
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}

package dev.rankwire.examples;

import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Integrates 4 / (1 + x²) from 0 to 1 in batches. Rank 1 dies halfway, to show how the others find
 * out, form a smaller communicator and repeat the batch. Run it with {@code mpiexec --survive}.
 */
public final class Survivors {
  private static final int BATCHES = 10;
  private static final int STRIPS_PER_BATCH = 100_000;
  private static final int STRIPS = BATCHES * STRIPS_PER_BATCH;

  private Survivors() {}

  public static void main(String[] args) {
    MPI.Init(args);
    // With the default handler, the first rank to meet the death would end the job.
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    Intracomm comm = MPI.COMM_WORLD.dup();

    double total = 0;
    for (int batch = 0; batch < BATCHES; ) {
      if (batch == BATCHES / 2 && MPI.COMM_WORLD.getRank() == 1) {
        Runtime.getRuntime().halt(1);
      }
      double[] sum = {shareOf(batch, comm.getRank(), comm.getSize())};
      if (sumsEverywhere(comm, sum)) {
        total += sum[0];
        batch++;
      } else {
        Intracomm broken = comm;
        comm = broken.shrink();
        broken.free();
      }
    }

    if (comm.getRank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "pi is about %.10f, say %d of %d ranks%n",
          total / STRIPS,
          comm.getSize(),
          MPI.COMM_WORLD.getSize());
    }
    MPI.Finalize();
  }

  /** A collective can succeed on some ranks and fail on others, so they agree on its outcome. */
  private static boolean sumsEverywhere(Intracomm comm, double[] sum) {
    boolean summed = survives(() -> comm.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM));
    if (!summed) {
      comm.revoke();
    }
    int[] flag = {summed ? 1 : 0};
    return survives(() -> comm.iAgree(flag).waitFor()) && flag[0] == 1;
  }

  private static boolean survives(Runnable call) {
    try {
      call.run();
      return true;
    } catch (MPIException e) {
      if (e.getErrorClass() != MPI.ERR_PROC_FAILED && e.getErrorClass() != MPI.ERR_REVOKED) {
        throw e;
      }
      return false;
    }
  }

  private static double shareOf(int batch, int rank, int size) {
    double sum = 0;
    for (int strip = rank; strip < STRIPS_PER_BATCH; strip += size) {
      double x = (batch * STRIPS_PER_BATCH + strip + 0.5) / STRIPS;
      sum += 4 / (1 + x * x);
    }
    return sum;
  }
}

package dev.rankwire.examples;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import mpi.Checkpoint;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Termination;

/**
 * Heat spreading through a square plate, by Jacobi iteration: {@code Heat [WIDTH [STEPS [FOLDER
 * [EVERY]]]]}.
 *
 * <p>Each rank owns a band of rows, and trades its outermost rows with its neighbours before every
 * step. No sum crosses ranks, so the result is the same, bit for bit, for any number of them. Rank
 * 0 checks that against a serial run.
 *
 * <p>Given a folder, it saves a checkpoint there after every so many steps and when it is asked to
 * terminate, and goes on from the newest one when it is started again, on any number of ranks.
 */
public final class Heat {
  private static final int MAX_WIDTH = 20_000;
  private static final int TAG = 0;

  private final Intracomm world;
  private final int rank;
  private final int size;
  private final int width;
  private final Band band;

  // Arrays, so that a checkpoint can fill them in.
  private final int[] stepsDone = {0};
  private final double[] change = {0};

  private Heat(Intracomm world, int width) {
    this.world = world;
    this.rank = world.getRank();
    this.size = world.getSize();
    this.width = width;
    this.band = new Band(width, firstRow(rank), heightOf(rank));
  }

  public static void main(String[] args) {
    MPI.Init(args);
    int width = args.length > 0 ? Integer.parseInt(args[0]) : 200;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 300;
    int every = args.length > 3 ? Integer.parseInt(args[3]) : 100;
    if (width < MPI.COMM_WORLD.getSize() || width > MAX_WIDTH || steps < 1 || every < 1) {
      throw new IllegalArgumentException(
          "WIDTH must be from the number of ranks to "
              + MAX_WIDTH
              + ", and STEPS and EVERY at least 1");
    }
    var heat = new Heat(MPI.COMM_WORLD, width);
    if (args.length <= 2) {
      heat.solve(steps);
    } else if (!heat.solveWithCheckpoints(steps, Path.of(args[2]), every)) {
      MPI.Finalize();
      System.exit(Termination.EXIT_STATUS);
    }
    heat.finish(steps);
    MPI.Finalize();
  }

  private void solve(int steps) {
    while (stepsDone[0] < steps) {
      step();
    }
  }

  /** Returns false if it stopped early, because it was asked to terminate. */
  private boolean solveWithCheckpoints(int steps, Path folder, int every) {
    Termination termination = Termination.watch();
    Checkpoint checkpoint = Checkpoint.open(world, folder);
    double[] cells = band.cells();
    checkpoint.registerShared("steps", stepsDone).registerShared("change", change);
    if (registerCells(checkpoint, cells).restore()) {
      if (stepsDone[0] > steps) {
        throw new IllegalArgumentException(folder + " holds a run of more than STEPS steps");
      }
      band.setCells(cells);
      say("resumed after step " + stepsDone[0]);
    }
    while (stepsDone[0] < steps) {
      step();
      boolean leaving = termination.agree(world);
      if (leaving || stepsDone[0] % every == 0) {
        world.allReduce(change, 1, MPI.DOUBLE, MPI.MAX);
        registerCells(checkpoint, band.cells()).save();
      }
      if (leaving) {
        say("asked to terminate, and saved after step " + stepsDone[0]);
        return false;
      }
    }
    return true;
  }

  private Checkpoint registerCells(Checkpoint checkpoint, double[] cells) {
    long[] plate = {width, width};
    long[] own = {band.height(), width};
    long[] corner = {firstRow(rank), 0};
    return checkpoint.registerBlock("cells", cells, plate, own, corner);
  }

  private void step() {
    exchangeHalos();
    change[0] = band.step();
    stepsDone[0]++;
  }

  private void say(String text) {
    if (rank == 0) {
      System.out.println("heat: " + text);
    }
  }

  private void finish(int steps) {
    world.allReduce(change, 1, MPI.DOUBLE, MPI.MAX);

    if (rank == 0) {
      report(collectPlate(), steps);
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

  private void exchangeHalos() {
    int above = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    int below = rank < size - 1 ? rank + 1 : MPI.PROC_NULL;
    shift(band.row(1), above, band.row(band.height() + 1), below);
    shift(band.row(band.height()), below, band.row(0), above);
  }

  private void shift(double[] row, int to, double[] halo, int from) {
    world.sendRecv(row, width, MPI.DOUBLE, to, TAG, halo, width, MPI.DOUBLE, from, TAG);
  }

  private double[] collectPlate() {
    double[] plate = Arrays.copyOf(band.cells(), width * width);
    for (int owner = 1; owner < size; owner++) {
      var place = MPI.slice(plate, firstRow(owner) * width);
      world.recv(place, heightOf(owner) * width, MPI.DOUBLE, owner, TAG);
    }
    return plate;
  }

  private void report(double[] plate, int steps) {
    var serial = new Band(width, 0, width);
    double serialChange = 0;
    for (int step = 0; step < steps; step++) {
      serialChange = serial.step();
    }
    if (!Arrays.equals(plate, serial.cells()) || change[0] != serialChange) {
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
            change[0]));
  }
}

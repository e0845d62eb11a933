package dev.rankwire.examples;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import mpi.Datatype;
import mpi.File;
import mpi.MPI;

/** The ranks take turns at a table of squares, in one temporary file in the given folder. */
public final class SharedFile {
  private static final int ENTRIES_PER_RANK = 1000;

  private SharedFile() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int size = MPI.COMM_WORLD.getSize();
    long[] run = {new Random().nextLong(Long.MAX_VALUE)};
    MPI.COMM_WORLD.bcast(run, 1, MPI.LONG, 0);
    String path = (args.length > 0 ? args[0] : ".") + "/squares-" + run[0];
    int mode = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
    File file = new File(MPI.COMM_WORLD, path, mode);

    // Each rank sees one long, and then a hole for those of the others.
    Datatype inTurn = Datatype.createResized(MPI.LONG, 0, (long) Long.BYTES * size);
    inTurn.commit();
    file.setView((long) Long.BYTES * rank, MPI.LONG, inTurn, "external32");
    long[] squares =
        LongStream.range(0, ENTRIES_PER_RANK).map(i -> i * size + rank).map(n -> n * n).toArray();
    file.writeAll(squares, squares.length, MPI.LONG);
    file.sync();

    file.setView(0, MPI.LONG, MPI.LONG, "external32");
    if (rank == 0) {
      long[] first = new long[6];
      file.read(first, first.length, MPI.LONG);
      System.out.println(file.getSize() + " bytes, starting with " + Arrays.toString(first));
    }
    file.close();
    MPI.Finalize();
  }
}

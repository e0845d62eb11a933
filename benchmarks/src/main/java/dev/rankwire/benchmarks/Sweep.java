package dev.rankwire.benchmarks;

import static mpi.MPI.BYTE;
import static mpi.MPI.INT;
import static mpi.MPI.MAX;

import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import mpi.Intracomm;
import mpi.MPI;

/** Looks for cliffs: a message and the common collectives on two ranks, from 1 B to 64 MiB. */
public final class Sweep {
  private static final int MOST_BYTES = 64 << 20;
  private static final int[] SIZES = {
    1, 8, 64, 512, 4 << 10, 32 << 10, 256 << 10, 2 << 20, 16 << 20, MOST_BYTES
  };

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final ByteBuffer out = MPI.newByteBuffer(2 * MOST_BYTES);
  private final ByteBuffer in = MPI.newByteBuffer(2 * MOST_BYTES);
  private byte stamp;
  private int bytes;

  private Sweep() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Sweep sweep = new Sweep();
    // Passes over the shorter sizes let the JIT see every path.
    sweep.measureAll(256 << 10);
    sweep.measureAll(256 << 10);
    String lines = sweep.measureAll(MOST_BYTES);
    System.out.print(sweep.rank == 0 ? lines : "");
    MPI.Finalize();
  }

  private String measureAll(int most) {
    return sweep("latency", 1, most, this::message)
        + sweep("bcast", 1, most, root -> world.bcast(rank == root ? out : in, bytes, BYTE, root))
        + sweep("gather", 1, most, root -> world.gather(out, bytes, BYTE, in, bytes, BYTE, root))
        + sweep("scatter", 1, most, root -> world.scatter(out, bytes, BYTE, in, bytes, BYTE, root))
        + sweep("allgather", 1, most, _ -> world.allGather(out, bytes, BYTE, in, bytes, BYTE))
        + sweep("alltoall", 1, most, _ -> world.allToAll(out, bytes, BYTE, in, bytes, BYTE))
        + sweep("reduce", 4, most, root -> world.reduce(out, in, bytes / 4, INT, MAX, root))
        + sweep("allreduce", 4, most, _ -> world.allReduce(out, in, bytes / 4, INT, MAX));
  }

  private void message(int from) {
    if (rank == from) {
      world.send(out, bytes, BYTE, 1 - rank, 0);
    } else {
      world.recv(in, bytes, BYTE, from, 0);
    }
  }

  private String sweep(String name, int least, int most, IntConsumer call) {
    StringBuilder lines = new StringBuilder();
    for (int size : SIZES) {
      if (size >= least && size <= most) {
        bytes = size;
        lines.append(Rounds.measure(name, size, () -> bothRoots(call)));
      }
    }
    return lines.toString();
  }

  private void bothRoots(IntConsumer call) {
    out.put(0, ++stamp).put(bytes, stamp);
    call.accept(0);
    call.accept(1);
    Rounds.expect(in.get(0), stamp);
  }
}

package dev.rankwire.benchmarks;

import java.util.Locale;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Status;

/**
 * Five small applications on plain arrays, as a user would write them. Each is timed once, from its
 * first message to its last, with no warm-up. {@code Programs.c} is the twin, and describes them.
 */
public final class Programs {
  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank(), size = world.getSize();

  private Programs() {}

  private long total(long mine) {
    long[] all = {mine};
    world.allReduce(all, 1, MPI.LONG, MPI.SUM);
    return all[0];
  }

  private long halo(int steps) {
    final int n = 18;
    double[] cells = new double[n * n * n];
    int[] sizes = {n, n, n};
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    Datatype[] out = new Datatype[6], in = new Datatype[6];
    for (int face = 0; face < 6; face++) {
      int[] part = {n - 2, n - 2, n - 2}, start = {1, 1, 1};
      int axis = face / 2;
      boolean high = face % 2 == 1;
      part[axis] = 1;
      start[axis] = high ? n - 2 : 1;
      out[face] = Datatype.createSubarray(sizes, part, start, MPI.ORDER_C, MPI.DOUBLE);
      start[axis] = high ? 0 : n - 1;
      in[face] = Datatype.createSubarray(sizes, part, start, MPI.ORDER_C, MPI.DOUBLE);
      out[face].commit();
      in[face].commit();
    }
    Request[] requests = new Request[12];
    long seen = 0;
    for (int step = 0; step < steps; step++) {
      cells[(n + 1) * n + 1] = step + rank;
      for (int face = 0; face < 6; face++) {
        requests[face] = world.iRecv(cells, 1, in[face], face % 2 == 1 ? left : right, face);
      }
      for (int face = 0; face < 6; face++) {
        requests[6 + face] = world.iSend(cells, 1, out[face], face % 2 == 1 ? right : left, face);
      }
      Request.waitAll(requests);
      seen +=
          (long)
              (cells[((n - 1) * n + 1) * n + 1]
                  + cells[(n + n - 1) * n + 1]
                  + cells[(n + 1) * n + n - 1]);
      if (step % 10 == 0) {
        seen += total(step) % 7;
      }
    }
    return total(seen);
  }

  private long krylov(int steps) {
    int left = rank > 0 ? rank - 1 : MPI.PROC_NULL,
        right = rank + 1 < size ? rank + 1 : MPI.PROC_NULL;
    double[] edge = new double[32], low = new double[32], high = new double[32];
    double[] dots = new double[2], sums = new double[2];
    long seen = 0;
    for (int step = 0; step < steps; step++) {
      edge[31] = step % 1000 + rank;
      world.sendRecv(edge, 32, MPI.DOUBLE, right, 0, low, 32, MPI.DOUBLE, left, 0);
      world.sendRecv(edge, 32, MPI.DOUBLE, left, 1, high, 32, MPI.DOUBLE, right, 1);
      dots[0] = low[31];
      dots[1] = high[31];
      world.allReduce(dots, sums, 2, MPI.DOUBLE, MPI.SUM);
      world.allReduce(dots, 1, MPI.DOUBLE, MPI.MAX);
      seen += (long) (sums[0] + sums[1] + dots[0]);
    }
    return total(seen);
  }

  private long transpose(int steps) {
    int block = (1 << 17) / size, count = block * size;
    double[] a = new double[count], b = new double[count];
    long seen = 0;
    for (int step = 0; step < steps; step++) {
      for (int i = 0; i < count; i += 8) {
        a[i] = step + rank;
      }
      world.allToAll(a, block, MPI.DOUBLE, b, block, MPI.DOUBLE);
      for (int i = 0; i < count; i += 8) {
        seen += (long) b[i];
      }
    }
    return total(seen);
  }

  private long particles(int steps) {
    final int most = 4096;
    int[] give = new int[size], take = new int[size], from = new int[size], to = new int[size];
    long[] out = new long[most * size], in = new long[most * size];
    long seen = 0;
    for (int step = 0; step < steps; step++) {
      for (int peer = 0, next = 0; peer < size; next += give[peer++]) {
        give[peer] =
            1 + (int) ((step * 2654435761L + rank * 40503L + peer * 977L) % (most >> (step % 8)));
        from[peer] = next;
        out[next + give[peer] - 1] = (long) step + peer;
      }
      world.allToAll(give, 1, MPI.INT, take, 1, MPI.INT);
      for (int peer = 0, next = 0; peer < size; next += take[peer++]) {
        to[peer] = next;
      }
      world.allToAllv(out, give, from, MPI.LONG, in, take, to, MPI.LONG);
      for (int peer = 0; peer < size; peer++) {
        seen += in[to[peer] + take[peer] - 1];
      }
    }
    return total(seen);
  }

  private long farm(int tasks) {
    int[] task = new int[1], answer = new int[512];
    long seen = 0;
    if (rank == 0) {
      for (int next = 0, working = size - 1; working > 0; next++) {
        Status status = world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        int count = status.getCount(MPI.INT);
        world.recv(answer, count, MPI.INT, status.getSource(), status.getTag());
        if (count > 0) {
          seen += answer[count - 1];
        }
        task[0] = next;
        if (next >= tasks) {
          working--;
        }
        world.send(task, 1, MPI.INT, status.getSource(), next < tasks ? 1 : 0);
      }
    } else {
      for (int count = 0; ; ) {
        world.send(answer, count, MPI.INT, 0, 2);
        if (world.recv(task, 1, MPI.INT, 0, MPI.ANY_TAG).getTag() == 0) {
          break;
        }
        count = 1 + task[0] % 512;
        answer[count - 1] = task[0];
      }
    }
    return total(seen);
  }

  public static void main(String[] args) {
    MPI.Init(args);
    Programs programs = new Programs();
    int steps = Integer.parseInt(args[1]);
    programs.world.barrier();
    long start = System.nanoTime();
    long result =
        switch (args[0]) {
          case "halo" -> programs.halo(steps);
          case "krylov" -> programs.krylov(steps);
          case "transpose" -> programs.transpose(steps);
          case "particles" -> programs.particles(steps);
          case "farm" -> programs.farm(steps);
          default -> throw new IllegalArgumentException("no program is called " + args[0]);
        };
    double seconds = (System.nanoTime() - start) / 1e9;
    if (programs.rank == 0) {
      System.out.printf(Locale.ROOT, "%.6f\t%d%n", seconds, result);
    }
    MPI.Finalize();
  }
}

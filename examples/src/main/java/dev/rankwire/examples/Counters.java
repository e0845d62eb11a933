package dev.rankwire.examples;

import mpi.Intracomm;
import mpi.MPI;
import mpi.PerformanceHandle;
import mpi.PerformanceSession;
import mpi.Tool;

/** Tunes the runtime through the tool interface, and counts what it then does. */
public final class Counters {
  private static final int TAG = 0;

  private Counters() {}

  public static void main(String[] args) {
    try (Tool tool = Tool.open()) {
      tool.getControlVariable("eager_limit").allocHandle().write("1KiB");
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      int rank = world.getRank();

      PerformanceSession session = tool.createSession();
      PerformanceHandle eager = session.allocHandle("eager_sends");
      PerformanceHandle rendezvous = session.allocHandle("rendezvous_sends");
      PerformanceHandle bytes = session.allocHandle("comm_sent_bytes", world);
      session.startAll();
      for (int length = 64; length <= 4096; length *= 2) {
        passAround(world, new byte[length]);
      }
      session.stopAll();

      // Ranks must agree on a communicator's algorithms, so this write is collective.
      tool.getControlVariable("comm_collective_algorithms")
          .allocHandle(world)
          .write("allreduce:ring");
      PerformanceHandle rings = session.allocHandle("collectives_by_ring");
      rings.start();
      world.allReduce(new double[100], 100, MPI.DOUBLE, MPI.SUM);
      MPI.Finalize();

      if (rank == 0) {
        System.out.printf(
            "rank 0 sent %d bytes: %d messages eagerly and %d by rendezvous; ring collectives: %d%n",
            bytes.read(), eager.read(), rendezvous.read(), rings.read());
      }
    }
  }

  private static void passAround(Intracomm world, byte[] message) {
    int next = (world.getRank() + 1) % world.getSize();
    int previous = (world.getRank() + world.getSize() - 1) % world.getSize();
    world.sendRecvReplace(message, message.length, MPI.BYTE, next, TAG, previous, TAG);
  }
}

package dev.rankwire.benchmarks.operations;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;

/** Messages between the two ranks: plain, under THREAD_MULTIPLE, and of derived datatypes. */
final class MessageCases {
  private static final int STRUCT_BYTES = 3 * Double.BYTES + Integer.BYTES + 1;

  private final Intracomm world = MPI.COMM_WORLD;
  private final Request[] streamed = new Request[16];
  private final Prequest[] persistent = new Prequest[2];
  private final Cases c;
  private Datatype shape = MPI.BYTE;
  private int shapes;

  MessageCases(Cases cases) {
    c = cases;
  }

  void messages() {
    c.alone();
    c.eachSize("latency", root -> message(root, c.count, c.type));
    c.eachSize("16 messages", this::stream);
    c.eachSize(
        "sendrecv",
        _ -> world.sendRecv(c.out, c.count, c.type, c.peer, 0, c.in, c.count, c.type, c.peer, 0));
    c.eachSize(
        "probe",
        root -> {
          if (c.rank != root) {
            world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
          }
          message(root, c.count, c.type);
        });
    c.around(
        () -> {
          persistent[0] = world.recvInit(c.in, c.count, c.type, c.peer, 0);
          persistent[1] = world.sendInit(c.out, c.count, c.type, c.peer, 0);
        },
        () -> {
          persistent[0].free();
          persistent[1].free();
        });
    c.eachSize(
        "persistent",
        _ -> {
          Prequest.startAll(persistent);
          Request.waitAll(persistent);
        });
  }

  void threads() {
    // Until a second thread has called, a rank pays nothing for threads.
    c.around(() -> CompletableFuture.runAsync(() -> world.iProbe(c.peer, 1)).join(), () -> {});
    c.eachSize("latency, threads", root -> message(root, c.count, c.type));
    c.eachSize("16 messages, threads", this::stream);
    c.eachSize("allreduce, threads", _ -> world.allReduce(c.out, c.in, c.count, c.type, MPI.SUM));
  }

  void datatypes() {
    shaped("every other", MPI.DOUBLE, 2, () -> vector(1, 2));
    shaped("every 13th", MPI.DOUBLE, 13, () -> vector(1, 13));
    shaped("3 of 5", MPI.FLOAT, 2, () -> vector(3, 5));
    shaped("16 of 24", MPI.DOUBLE, 2, () -> vector(16, 24));
    shaped("face", MPI.DOUBLE, 5, this::face);
    shaped("indexed", MPI.DOUBLE, 4, this::indexed);
    shaped("struct", MPI.BYTE, 2, this::structs);
  }

  private void shaped(String name, Datatype item, int spread, Supplier<Datatype> make) {
    c.spread = spread;
    c.around(
        () -> {
          shapes = 1;
          shape = make.get();
          shape.commit();
        },
        () -> shape.free());
    c.eachSize(name, item, root -> message(root, shapes, shape));
  }

  private Datatype vector(int length, int stride) {
    return Datatype.createVector(Math.ceilDiv(c.count, length), length, stride, c.type);
  }

  /** The side of a 3-D block on which no two values touch. */
  private Datatype face() {
    int rows = Math.ceilDiv(c.count, 16);
    return Datatype.createSubarray(
        new int[] {rows, 18, 4}, new int[] {rows, 16, 1}, new int[] {0, 1, 1}, MPI.ORDER_C, c.type);
  }

  private Datatype indexed() {
    int[] places =
        IntStream.range(0, c.count).map(i -> 4 * i + (int) ((long) i * i % 7 % 3)).toArray();
    return Datatype.createIndexedBlock(1, places, c.type);
  }

  /** Three doubles, an int and a byte, with gaps between them. */
  private Datatype structs() {
    Datatype[] types = {MPI.DOUBLE, MPI.INT, MPI.BYTE};
    Datatype fields = Datatype.createStruct(new int[] {3, 1, 1}, new int[] {0, 32, 40}, types);
    shapes = Math.ceilDiv(c.count, STRUCT_BYTES);
    return Datatype.createResized(fields, 0, 48);
  }

  private void message(int from, int items, Datatype item) {
    if (c.rank == from) {
      world.send(c.out, items, item, c.peer, 0);
    } else {
      world.recv(c.in, items, item, from, 0);
    }
  }

  private void stream(int from) {
    for (int i = 0; i < streamed.length; i++) {
      streamed[i] =
          c.rank == from
              ? world.iSend(c.out, c.count, c.type, c.peer, 0)
              : world.iRecv(c.in, c.count, c.type, from, 0);
    }
    Request.waitAll(streamed);
  }
}

package dev.rankwire.benchmarks.operations;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.UserFunction;

/** Every collective, an allreduce of each type, and the making of communicators. */
final class CollectiveCases {
  private static final class Sum extends UserFunction {
    @Override
    public void call(Object from, Object to, int count, Datatype type) {
      for (int i = 0; i < count; i++) {
        ((double[]) to)[i] += ((double[]) from)[i];
      }
    }

    @Override
    public void call(ByteBuffer from, ByteBuffer to, int count, Datatype type) {
      for (int at = 0; at < count * Double.BYTES; at += Double.BYTES) {
        to.putDouble(at, to.getDouble(at) + from.getDouble(at));
      }
    }
  }

  private final Intracomm world = MPI.COMM_WORLD;
  private final CartComm line = world.createCart(new int[] {2}, new boolean[] {false}, false);
  private final Datatype[] types = {MPI.DOUBLE, MPI.DOUBLE};
  private final Op userSum = new Op(new Sum(), true);
  private final Cases c;

  // The v forms give rank 0 half as many items as rank 1.
  private final int[] counts = new int[2];
  private final int[] own = new int[2];
  private final int[] places = new int[2];
  private final int[] offsets = new int[2];

  CollectiveCases(Cases cases) {
    c = cases;
  }

  void collectives() {
    c.around(this::makeCounts, () -> {});
    c.oneSize("barrier", 0, _ -> world.barrier());
    c.eachSize("bcast", root -> world.bcast(c.rank == root ? c.out : c.in, c.count, c.type, root));
    c.eachSize("gather", root -> world.gather(c.out, c.count, c.type, c.in, c.count, c.type, root));
    c.eachSize(
        "gatherv",
        root -> world.gatherv(c.out, own[0], c.type, c.in, counts, places, c.type, root));
    c.eachSize(
        "scatter", root -> world.scatter(c.out, c.count, c.type, c.in, c.count, c.type, root));
    c.eachSize(
        "scatterv",
        root -> world.scatterv(c.out, counts, places, c.type, c.in, own[0], c.type, root));
    c.eachSize("allgather", _ -> world.allGather(c.out, c.count, c.type, c.in, c.count, c.type));
    c.eachSize(
        "allgatherv", _ -> world.allGatherv(c.out, own[0], c.type, c.in, counts, places, c.type));
    c.eachSize("alltoall", _ -> world.allToAll(c.out, c.count, c.type, c.in, c.count, c.type));
    c.eachSize(
        "alltoallv",
        _ -> world.allToAllv(c.out, counts, places, c.type, c.in, own, places, c.type));
    c.eachSize(
        "alltoallw",
        _ -> world.allToAllw(c.out, counts, offsets, types, c.in, own, offsets, types));
    c.eachSize("reduce", root -> world.reduce(c.out, c.in, c.count, c.type, MPI.SUM, root));
    reduction("allreduce", MPI.DOUBLE, MPI.SUM);
    c.eachSize("allreduce in place", _ -> world.allReduce(c.in, c.count, c.type, MPI.SUM));
    c.eachSize(
        "iallreduce", _ -> world.iAllReduce(c.out, c.in, c.count, c.type, MPI.SUM).waitFor());
    c.eachSize("reduce-scatter", _ -> world.reduceScatter(c.out, c.in, counts, c.type, MPI.SUM));
    c.eachSize(
        "reduce-scatter-block",
        _ -> world.reduceScatterBlock(c.out, c.in, c.count, c.type, MPI.SUM));
    c.eachSize("scan", _ -> world.scan(c.out, c.in, c.count, c.type, MPI.SUM));
    c.eachSize("exscan", _ -> world.exScan(c.out, c.in, c.count, c.type, MPI.SUM));
    c.eachSize(
        "neighbor allgather",
        _ -> line.neighborAllGather(c.out, c.count, c.type, c.in, c.count, c.type));
    c.eachSize(
        "neighbor alltoall",
        _ -> line.neighborAllToAll(c.out, c.count, c.type, c.in, c.count, c.type));
  }

  void reductions() {
    reduction("max of doubles", MPI.DOUBLE, MPI.MAX);
    reduction("product of doubles", MPI.DOUBLE, MPI.PROD);
    reduction("sum of floats", MPI.FLOAT, MPI.SUM);
    reduction("sum of longs", MPI.LONG, MPI.SUM);
    reduction("sum of ints", MPI.INT, MPI.SUM);
    reduction("min of shorts", MPI.SHORT, MPI.MIN);
    reduction("xor of chars", MPI.CHAR, MPI.BXOR);
    reduction("max of bytes", MPI.BYTE, MPI.MAX);
    reduction("and of booleans", MPI.BOOLEAN, MPI.LAND);
    reduction("sum of complex", MPI.DOUBLE_COMPLEX, MPI.SUM);
    reduction("maxloc of doubles", MPI.DOUBLE_INT, MPI.MAXLOC);
    reduction("minloc of ints", MPI.INT2, MPI.MINLOC);
    reduction("user's sum", MPI.DOUBLE, userSum);
    c.eachSize("local sum", _ -> Comm.reduceLocal(c.out, c.in, c.count, c.type, MPI.SUM));
    reduction("sum of binary128", MPI.FLOAT128, MPI.SUM);
    reduction("exact sum", MPI.DOUBLE, MPI.EXACT_SUM);
  }

  void communicators() {
    Group all = world.getGroup();
    communicator("dup", world::dup);
    communicator("split", () -> world.split(0, -c.rank));
    communicator("split by type", () -> world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL));
    communicator("create", () -> world.create(all));
    communicator("cartesian", () -> world.createCart(new int[] {2}, new boolean[] {true}, false));
    communicator("intercommunicator", () -> world.createIntercomm(MPI.COMM_SELF, 0, c.peer, 0));
    communicator(
        "dup and allreduce",
        () -> {
          Intracomm made = world.dup();
          made.allReduce(c.out, c.in, 1, c.type, MPI.SUM);
          return made;
        });
  }

  private void makeCounts() {
    counts[0] = Math.ceilDiv(c.count, 2);
    counts[1] = c.count;
    Arrays.fill(own, counts[c.rank]);
    places[1] = c.count;
    offsets[1] = c.count * Double.BYTES;
  }

  private void reduction(String name, Datatype item, Op op) {
    c.eachSize(name, item, _ -> world.allReduce(c.out, c.in, c.count, item, op));
  }

  private void communicator(String name, Supplier<Comm> make) {
    c.oneSize(name, 0, _ -> make.get().free());
  }
}

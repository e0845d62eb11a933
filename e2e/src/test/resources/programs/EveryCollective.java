import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Datatype;
import mpi.Float128;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

/** Runs every collective at each count given, and throws at the first wrong result. */
public final class EveryCollective {
  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int size = world.getSize();
  private final int root = size - 1;
  private final int n;
  private final int[] mine;

  /** Rank r has n + r items in the v forms. */
  private final int[] counts;

  private final int[] starts;

  private EveryCollective(int n) {
    this.n = n;
    counts = ints(size, r -> n + r);
    starts = ints(size + 1, r -> Arrays.stream(counts, 0, r).sum());
    mine = ints(starts[size], i -> value(rank, i));
  }

  public static void main(String[] args) {
    MPI.Init(args);
    for (String count : args) {
      EveryCollective trial = new EveryCollective(Integer.parseInt(count));
      trial.regular();
      trial.irregular();
      trial.reductions();
      trial.preciseSums();
      trial.neighbours();
      trial.acrossGroups();
    }
    MPI.COMM_WORLD.barrier();
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("every collective is right on " + MPI.COMM_WORLD.getSize() + " ranks");
    }
    MPI.Finalize();
  }

  /** All are outstanding at once, and are waited for in the opposite order. */
  private void regular() {
    int[] message = mine.clone();
    int[] gathered = new int[n * size];
    int[] dealt = new int[n];
    int[] all = new int[n * size];
    int[] swapped = new int[n * size];
    Request[] requests = {
      world.iBcast(message, n, MPI.INT, root),
      world.iGather(mine, n, MPI.INT, gathered, n, MPI.INT, root),
      world.iScatter(mine, n, MPI.INT, dealt, n, MPI.INT, root),
      world.iAllGather(mine, n, MPI.INT, all, n, MPI.INT),
      world.iAllToAll(mine, n, MPI.INT, swapped, n, MPI.INT),
      world.iBarrier()
    };
    Arrays.asList(requests).reversed().forEach(Request::waitFor);
    expect("bcast", message, i -> value(i < n ? root : rank, i));
    expect("gather", gathered, i -> rank == root ? value(i / n, i % n) : 0);
    expect("scatter", dealt, i -> value(root, rank * n + i));
    expect("allGather", all, i -> value(i / n, i % n));
    expect("allToAll", swapped, i -> value(i / n, rank * n + i % n));
  }

  private void irregular() {
    int own = counts[rank];
    IntUnaryOperator joined = i -> value(ownerOf(i), i - starts[ownerOf(i)]);
    int[] gathered = new int[starts[size]];
    world.gatherv(mine, own, MPI.INT, gathered, counts, starts, MPI.INT, root);
    expect("gatherv", gathered, rank == root ? joined : i -> 0);

    world.allGatherv(mine, own, MPI.INT, gathered, counts, starts, MPI.INT);
    expect("allGatherv", gathered, joined);

    int[] dealt = new int[own];
    world.scatterv(mine, counts, starts, MPI.INT, dealt, own, MPI.INT, root);
    expect("scatterv", dealt, i -> value(root, starts[rank] + i));

    int[] swapped = new int[own * size];
    int[] places = ints(size, r -> r * own);
    world.allToAllv(mine, counts, starts, MPI.INT, swapped, ints(size, r -> own), places, MPI.INT);
    expect("allToAllv", swapped, i -> value(i / own, starts[rank] + i % own));
  }

  private void reductions() {
    int[] result = new int[n];
    world.reduce(mine, result, n, MPI.INT, MPI.SUM, root);
    expect("reduce", result, i -> rank == root ? sum(size, i) : 0);
    world.allReduce(mine, result, n, MPI.INT, MPI.SUM);
    expect("allReduce", result, i -> sum(size, i));
    world.exScan(mine, result, n, MPI.INT, MPI.SUM);
    expect("exScan", result, i -> sum(rank == 0 ? size : rank, i));
    world.scan(mine, result, n, MPI.INT, MPI.SUM);
    expect("scan", result, i -> sum(rank + 1, i));
    world.reduceScatterBlock(mine, result, n, MPI.INT, MPI.SUM);
    expect("reduceScatterBlock", result, i -> sum(size, rank * n + i));

    int[] share = new int[counts[rank]];
    world.reduceScatter(mine, share, counts, MPI.INT, MPI.SUM);
    expect("reduceScatter", share, i -> sum(size, starts[rank] + i));

    // On every other int, keep the lowest rank's value: associative, but not commutative.
    Datatype spaced = Datatype.createResized(MPI.INT, 0, 2 * Integer.BYTES);
    spaced.commit();
    UserFunction keepLeft =
        new UserFunction() {
          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
            for (int at = 0; at < count * 2 * Integer.BYTES; at += 2 * Integer.BYTES) {
              inOut.putInt(at, in.getInt(at));
            }
          }
        };
    int[] vector = Arrays.copyOf(mine, n / 2 * 2);
    world.allReduce(vector, n / 2, spaced, new Op(keepLeft, false));
    expect("a user operation", vector, i -> value(i % 2 == 0 ? 0 : rank, i));
    spaced.free();
  }

  /** The first and last ranks add huge numbers that cancel, and the others add 1. */
  private void preciseSums() {
    double addend = rank == 0 ? 1e30 : rank == root ? -1e30 : 1;
    double[] exact = {addend};
    world.allReduce(exact, 1, MPI.DOUBLE, MPI.EXACT_SUM);
    long[] quadruple = new long[2];
    Float128.valueOf(addend).put(quadruple, 0);
    world.allReduce(quadruple, 1, MPI.FLOAT128, MPI.SUM);
    int[] sums = {(int) exact[0], (int) Float128.get(quadruple, 0).doubleValue()};
    expect("precise sums", sums, i -> size - 2);
  }

  private void neighbours() {
    CartComm ring = world.createCart(new int[] {size}, new boolean[] {true}, false);
    int[] halos = new int[2 * n];
    ring.neighborAllToAll(mine, n, MPI.INT, halos, n, MPI.INT);
    expect(
        "neighborAllToAll",
        halos,
        i -> i < n ? value((rank + size - 1) % size, n + i) : value((rank + 1) % size, i - n));
    ring.free();
  }

  /** Between the last rank and all the others. */
  private void acrossGroups() {
    Intracomm group = world.split(rank == root ? 1 : 0, rank);
    Intercomm both = world.createIntercomm(group, 0, rank == root ? 0 : root, 0);
    int[] result = new int[n];
    both.allReduce(mine, result, n, MPI.INT, MPI.SUM);
    expect("allReduce across groups", result, i -> rank == root ? sum(root, i) : value(root, i));
    both.free();
    group.free();
  }

  private int ownerOf(int index) {
    int owner = 0;
    while (starts[owner + 1] <= index) {
      owner++;
    }
    return owner;
  }

  private void expect(String collective, int[] actual, IntUnaryOperator model) {
    int wrong = Arrays.mismatch(actual, ints(actual.length, model));
    if (wrong >= 0) {
      throw new AssertionError(collective + " of " + n + " is wrong at index " + wrong);
    }
  }

  private static int value(int rank, int index) {
    return (index + 1) * (2 * rank + 1) + rank * 1_000_003;
  }

  private static int sum(int ranks, int index) {
    int sum = 0;
    for (int rank = 0; rank < ranks; rank++) {
      sum += value(rank, index);
    }
    return sum;
  }

  private static int[] ints(int count, IntUnaryOperator item) {
    return IntStream.range(0, count).map(item).toArray();
  }
}

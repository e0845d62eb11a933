import java.util.*;
import mpi.*;

/** Collectives. Each check of moving data runs on numbers and on objects. */
class Gathers extends Habits {
  interface Check {
    void run(Datatype type, java.util.function.Function<int[], Object> array);
  }

  static void both(Check check) {
    check.run(MPI.INT, values -> values);
    check.run(MPI.OBJECT, values -> Arrays.stream(values).mapToObj(Point::new).toArray(Point[]::new));
  }

  public static void bcast() {
    both((type, of) -> {
      Object data = of.apply(ints(rank, rank, rank));
      world.Bcast(data, 1, 1, type, 2);
      equal(of.apply(ints(rank, 2, rank)), data);
    });
    double[][] matrix = rank == 0 ? new double[][] {{1, 2}, {3}} : new double[2][];
    world.Bcast(matrix, 0, 2, MPI.OBJECT, 0);
    equal(new double[][] {{1, 2}, {3}}, matrix);
  }

  public static void gatherAndScatter() {
    both((type, of) -> {
      Object all = rank == 1 ? of.apply(new int[5]) : null;
      world.Gather(of.apply(ints(0, rank + 1)), 1, 1, type, all, 1, 1, type, 1);
      if (rank == 1) equal(of.apply(upTo(5)), all);
      Object own = of.apply(new int[2]);
      world.Scatter(all, 1, 1, type, own, 1, 1, type, 1);
      equal(of.apply(ints(0, rank + 1)), own);
      Object everyones = of.apply(new int[5]);
      world.Allgather(own, 1, 1, type, everyones, 1, 1, type);
      equal(of.apply(upTo(5)), everyones);
      Object column = of.apply(new int[4]);
      world.Alltoall(of.apply(upTo(30)), 4 * rank, 1, type, column, 0, 1, type);
      equal(of.apply(ints(rank, 4 + rank, 8 + rank, 12 + rank)), column);
    });
  }

  public static void oneArrayForBothSides() {
    both((type, of) -> {
      Object data = of.apply(rank == 0 ? ints(5, 6, 7, 8) : new int[4]);
      world.Scatter(data, 0, 1, type, data, 0, 1, type, 0);
      world.Gather(data, 0, 1, type, data, 0, 1, type, 3);
      if (rank == 3) equal(of.apply(ints(5, 6, 7, 8)), data);
      data = of.apply(ints(rank, rank, rank, rank));
      world.Allgather(data, rank, 1, type, data, 0, 1, type);
      world.Alltoall(data, 0, 1, type, data, 0, 1, type);
      equal(of.apply(ints(rank, rank, rank, rank)), data);
    });
    int[] sums = {1, 2, 0};
    world.Allreduce(sums, 0, sums, 0, 2, MPI.INT, MPI.SUM);
    world.Reduce(sums, 0, sums, 1, 2, MPI.INT, MPI.SUM, 0);
    equal(rank == 0 ? ints(4, 16, 32) : ints(4, 8, 0), sums);
  }

  public static void countsAndDisplacements() {
    both((base, of) -> {
      for (Datatype type : List.of(base, Datatype.Contiguous(2, base))) {
        int each = type.Size();
        int[] counts = {1, 0, 2, 1};
        int[] displs = {3 * each, 0, 0, 2 * each};
        Object own = of.apply(new int[4]);
        Object all = of.apply(upTo(1 + 4 * each));
        world.Scatterv(rank == 0 ? all : null, 1, rank == 0 ? counts : null, displs, type, own, 0, counts[rank], type, 0);
        int[] expected = new int[4];
        for (int i = 0; i < counts[rank] * each; i++) expected[i] = 1 + displs[rank] + i;
        equal(of.apply(expected), own);
        Object back = of.apply(new int[1 + 4 * each]);
        world.Gatherv(own, 0, counts[rank], type, back, 1, counts, displs, type, 2);
        if (rank == 2) equal(all, back);
        back = of.apply(new int[1 + 4 * each]);
        world.Allgatherv(own, 0, counts[rank], type, back, 1, counts, displs, type);
        equal(all, back);
        back = of.apply(new int[1 + 4 * each]);
        int[] same = {counts[rank], counts[rank], counts[rank], counts[rank]};
        world.Alltoallv(own, 0, same, new int[4], type, back, 1, counts, displs, type);
        equal(all, back);
      }
    });
  }

  public static void predefinedOperations() {
    Op[] ops = {MPI.SUM, MPI.PROD, MPI.MAX, MPI.MIN, MPI.BAND, MPI.BOR, MPI.BXOR};
    int[] results = {10, 24, 4, 1, 0, 7, 4};
    for (int i = 0; i < ops.length; i++) {
      char[] got = new char[3];
      world.Allreduce(new char[] {0, (char) (rank + 1)}, 1, got, 2, 1, MPI.CHAR, ops[i]);
      equal(new char[] {0, 0, (char) results[i]}, got);
    }
    boolean[] truths = new boolean[3];
    Op[] logical = {MPI.LAND, MPI.LOR, MPI.LXOR};
    for (int i = 0; i < 3; i++) world.Allreduce(new boolean[] {rank > 0}, 0, truths, i, 1, MPI.BOOLEAN, logical[i]);
    equal(new boolean[] {false, true, true}, truths);
    int[] got = new int[2];
    world.Scan(ints(rank), 0, got, 1, 1, MPI.INT, MPI.SUM);
    world.Reduce_scatter(upTo(5), 1, got, 0, ints(1, 1, 1, 1), MPI.INT, MPI.SUM);
    equal(ints(4 * rank + 4, rank * (rank + 1) / 2), got);
  }

  public static void pairs() {
    double[] reals = new double[4];
    world.Allreduce(new double[] {rank % 2, rank, -rank, rank}, 0, reals, 0, 2, MPI.DOUBLE2, MPI.MAXLOC);
    equal(new double[] {1, 1, 0, 0}, reals);
    long[] longs = new long[2];
    world.Allreduce(new long[] {Long.MAX_VALUE - rank, rank}, 0, longs, 0, 1, MPI.LONG2, MPI.MINLOC);
    equal(new long[] {Long.MAX_VALUE - 3, 3}, longs);
    fails("pairs", () -> world.Allreduce(new int[2], 0, new int[2], 0, 2, MPI.INT, MPI.MAXLOC));
  }

  public static void userFunctions() {
    Datatype gapped = Datatype.Struct(ints(1, 1), ints(0, 2), new Datatype[] {MPI.INT, MPI.INT});
    int length = 200_000;
    Op digits = new Op(new User_function() {
      public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
        if (in instanceof String[] words) {
          for (int i = 0; i < count; i++) ((String[]) inOut)[to + i] = words[from + i] + ((String[]) inOut)[to + i];
          return;
        }
        equal(type == gapped ? 1 : length, count);
        for (int i = 0; i < count * type.Extent(); i++) ((int[]) inOut)[to + i] += ((int[]) in)[from + i];
      }
    }, false);
    int[] sums = new int[length];
    world.Allreduce(upTo(length), 0, sums, 0, length, MPI.INT, digits);
    equal(4 * (length - 1), sums[length - 1]);
    int[] three = {-1, -1, -1};
    world.Allreduce(ints(1, 5, 2), 0, three, 0, 1, gapped, digits);
    equal(ints(4, -1, 8), three);
    String[] own = {"" + rank, "b", "c", "d"};
    String[] got = new String[4];
    world.Reduce(own, 0, got, 0, 1, MPI.OBJECT, digits, 2);
    world.Allreduce(own, 0, got, 1, 1, MPI.OBJECT, digits);
    world.Scan(own, 0, got, 2, 1, MPI.OBJECT, digits);
    world.Reduce_scatter(own, 0, got, 3, ints(1, 1, 1, 1), MPI.OBJECT, digits);
    String share = rank == 0 ? "0123" : own[rank].repeat(4);
    equal(new String[] {rank == 2 ? "0123" : null, "0123", "0123".substring(0, rank + 1), share}, got);
    equal("" + rank, own[0]);
    fails("User_function", () -> world.Allreduce(own, 0, got, 0, 1, MPI.OBJECT, MPI.SUM));
  }
}

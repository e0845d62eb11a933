import mpi.*;

/** Groups, communicators, topologies and the environment. */
class Shapes extends Habits {
  static int sumOfRanks(Intracomm comm) {
    int[] sum = new int[1];
    comm.Allreduce(ints(rank), 0, sum, 0, 1, MPI.INT, MPI.SUM);
    return sum[0];
  }

  public static void groups() {
    Group all = world.Group();
    Group odd = all.Range_incl(new int[][] {{1, 3, 2}});
    Group even = all.Excl(ints(1, 3));
    equal(rank % 2 == 1 ? rank / 2 : MPI.UNDEFINED, odd.Rank());
    equal(ints(MPI.UNDEFINED, 1), Group.Translate_ranks(all, ints(2, 3), odd));
    equal(MPI.SIMILAR, Group.Compare(all, Group.Union(odd, even)));
    equal(MPI.IDENT, Group.Compare(even, Group.Difference(all, all.Incl(ints(1, 3)))));
    equal(MPI.UNEQUAL, Group.Compare(odd, all.Range_excl(new int[][] {{1, 3, 2}})));
    equal(MPI.GROUP_EMPTY, Group.Intersection(odd, even));
    fails("7", () -> all.Incl(ints(7)));
  }

  public static void communicators() {
    equal(MPI.CONGRUENT, Comm.Compare(world, (Comm) world.clone()));
    equal(1, MPI.COMM_SELF.Size());
    Intracomm half = world.Split(rank < 2 ? MPI.UNDEFINED : 5, -rank);
    equal(ints(1 - rank % 2, rank < 2 ? 1 : 5), ints(half.Rank(), sumOfRanks(half)));
    Group last = world.group.Incl(ints(3, 2));
    if (rank > 0) {
      Intracomm created = world.Create(last);
      equal(rank == 1 ? -1 : 3 - rank, created.Rank());
      if (rank == 1) fails("no member", created::Barrier);
      else equal(5, sumOfRanks(created));
    }
    Intercomm between = world.Create_intercomm(half, 0, rank < 2 ? 3 : 1, 0);
    equal(true, between.Test_inter());
    equal(ints(2, MPI.UNDEFINED), ints(between.Remote_size(), between.Remote_group().Rank()));
    int[] other = {rank};
    between.Sendrecv_replace(other, 0, 1, MPI.INT, between.Rank(), 0, between.Rank(), 0);
    equal(rank ^ 2, other[0]);
    equal(rank ^ 1, between.Merge(rank >= 2).Rank());
    half.Free();
  }

  public static void grids() {
    int[] dims = new int[2];
    Cartcomm.Dims_create(4, dims);
    Cartcomm grid = (Cartcomm) world.Create_cart(dims, new boolean[] {false, true}, true).clone();
    equal(ints(MPI.CART, MPI.UNDEFINED), ints(grid.Topo_test(), world.Topo_test()));
    CartParms shape = grid.Get();
    equal(new Object[] {ints(2, 2), new boolean[] {false, true}, ints(rank / 2, rank % 2)},
        new Object[] {shape.dims, shape.periods, shape.coords});
    equal(3, grid.Rank(ints(-1, 3)));
    ShiftParms down = grid.Shift(0, 1);
    equal(rank < 2 ? ints(-1, rank + 2) : ints(rank - 2, -1), ints(down.rank_source, down.rank_dest));
    int[] value = {rank};
    grid.Sendrecv_replace(value, 0, 1, MPI.INT, down.rank_dest, 0, down.rank_source, 0);
    equal(rank % 2, value[0]);
    equal(rank < 2 ? 1 : 5, sumOfRanks(grid.Sub(new boolean[] {false, true})));
    equal(rank < 3 ? rank : MPI.UNDEFINED, grid.Map(ints(3), new boolean[1]));
    equal(rank == 3, world.Create_cart(ints(3), new boolean[1], false) == null);
  }

  public static void graphs() {
    Graphcomm graph = world.Create_graph(ints(2, 3, 4, 4), ints(1, 2, 0, 0), false);
    equal(MPI.GRAPH, graph.Topo_test());
    equal(ints(1, 2), graph.Neighbours(0));
    equal(new int[][] {{2, 3, 4, 4}, {1, 2, 0, 0}}, new int[][] {graph.Get().index, graph.Get().edges});
    equal(rank < 2 ? rank : MPI.UNDEFINED, graph.Map(ints(1, 2), ints(1, 0)));
  }

  public static void environment() throws Exception {
    double before = MPI.Wtime();
    Thread.sleep(2);
    equal(true, MPI.Wtime() - before >= 0.0019 && MPI.Wtick() < 0.001);
    equal(false, MPI.Get_processor_name().isEmpty());
    int largest = (Integer) world.Attr_get(MPI.TAG_UB);
    equal(largest, world.Sendrecv_replace(new int[1], 0, 1, MPI.INT, rank, largest, rank, MPI.ANY_TAG).tag);
    world.Attr_delete(MPI.IO);
    fails("attribute", () -> world.Attr_get(MPI.IO));
  }
}

import mpi.*;

/** Derived datatypes and packing. */
class Types extends Habits {
  static final int peer = rank ^ 1;

  /** Checks which elements the items select, of numbers and of objects, sent and received. */
  static void selects(java.util.function.UnaryOperator<Datatype> derive, int offset, int count, int... expected) {
    int[] got = new int[expected.length];
    world.Send(upTo(30), offset, count, derive.apply(MPI.INT), peer, 0);
    world.Recv(got, 0, got.length, MPI.INT, peer, 0);
    equal(expected, got);
    Integer[] boxed = java.util.Arrays.stream(upTo(30)).boxed().toArray(Integer[]::new);
    Integer[] spread = new Integer[30];
    Datatype objects = derive.apply(MPI.OBJECT);
    Status status = world.Sendrecv(boxed, offset, count, objects, peer, 0, spread, offset, count, objects, peer, 0);
    equal(ints(count, expected.length), ints(status.Get_count(objects), status.Get_elements(objects)));
    for (int i = 0; i < 30; i++) {
      int index = i;
      equal(java.util.Arrays.stream(expected).anyMatch(e -> e == index) ? i : null, spread[i]);
    }
  }

  public static void derivedTypesCountElements() {
    selects(old -> Datatype.Contiguous(2, old), 1, 2, 1, 2, 3, 4);
    selects(old -> Datatype.Vector(2, 1, 3, old), 1, 2, 1, 4, 5, 8);
    selects(old -> Datatype.Vector(2, 1, -3, old), 5, 1, 5, 2);
    selects(old -> Datatype.Vector(2, 1, 3, Datatype.Contiguous(2, old)), 0, 1, 0, 1, 6, 7);
    selects(old -> Datatype.Hvector(2, 1, 3, Datatype.Contiguous(2, old)), 0, 1, 0, 1, 3, 4);
    selects(old -> Datatype.Indexed(ints(1, 1), ints(2, 0), Datatype.Contiguous(2, old)), 0, 1, 4, 5, 0, 1);
    selects(old -> Datatype.Hindexed(ints(1, 1), ints(3, 0), Datatype.Contiguous(2, old)), 0, 1, 3, 4, 0, 1);
    selects(old -> Datatype.Struct(ints(2, 1), ints(1, 5), new Datatype[] {old, MPI.UB}), 0, 2, 1, 2, 5, 6);
  }

  public static void bounds() {
    Datatype marked = Datatype.Struct(ints(1, 1, 1), ints(0, -3, 9), new Datatype[] {MPI.DOUBLE2, MPI.LB, MPI.UB});
    equal(ints(2, -3, 9, 12), ints(marked.Size(), marked.Lb(), marked.Ub(), marked.Extent()));
    Datatype twice = Datatype.Contiguous(2, marked);
    twice.Commit();
    equal(ints(4, -3, 21, 32, 8), ints(twice.Size(), twice.Lb(), twice.Ub(), twice.getByteSize(), twice.getType()));
    fails("base type", () -> Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {MPI.INT, MPI.DOUBLE}));
    fails("negative", () -> Datatype.Vector(-1, 1, 1, MPI.INT));
  }

  public static void packing() {
    int room = world.Pack_size(2, MPI.INT) + world.Pack_size(1, MPI.DOUBLE);
    mpjbuf.Buffer out = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(room), MPI.SEND_OVERHEAD, room);
    int end = world.Pack(ints(0, rank, 5), 1, 2, MPI.INT, out, 0);
    end = world.Pack(new Point[] {new Point(rank)}, 0, 1, MPI.OBJECT, out, end);
    end = world.Pack(new double[] {1.5}, 0, 1, MPI.DOUBLE, out, end);
    world.Send(out, 0, end, MPI.PACKED, peer, 0);
    mpjbuf.Buffer in = new mpjbuf.Buffer(room);
    equal(end, world.Recv(in, 0, room, MPI.PACKED, peer, 0).Get_count(MPI.PACKED));
    int[] numbers = new int[3];
    Point[] points = new Point[1];
    double[] real = new double[1];
    int at = world.Unpack(in, 0, numbers, 1, 2, MPI.INT);
    at = world.Unpack(in, at, points, 0, 1, MPI.OBJECT);
    equal(end, world.Unpack(in, at, real, 0, 1, MPI.DOUBLE));
    equal(new Object[] {ints(0, peer, 5), new Point(peer), 1.5}, new Object[] {numbers, points[0], real[0]});
    fails("ERR_", () -> world.Unpack(in, in.getSize(), real, 0, 1, MPI.DOUBLE));
  }
}

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Struct;
import mpi.UserFunction;

/** Uses only what Open MPI's bindings have, in the ways that programs written for them do. */
public class OpenMpiStyle {
  private static final int ROWS = 40_000;

  private static final class Sample extends Struct {
    private final int weight = addDouble();
    private final int count = addInt();

    @Override
    protected Data newData() {
      return new Data();
    }

    private final class Data extends Struct.Data {
      void add(double moreWeight, int moreCount) {
        putDouble(weight, getDouble(weight) + moreWeight);
        putInt(count, getInt(count) + moreCount);
      }

      double weight() {
        return getDouble(weight);
      }

      int count() {
        return getInt(count);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    check(MPI.InitThread(args, MPI.THREAD_MULTIPLE) == MPI.THREAD_MULTIPLE, "the thread level");
    Intracomm world = MPI.COMM_WORLD;
    CartComm ring = world.createCart(new int[] {world.getSize()}, new boolean[] {true}, true);
    ShiftParms shift = ring.shift(0, 1);
    int from = shift.getRankSource();
    int to = shift.getRankDest();
    columns(ring, from, to);
    threads(ring, from, to);
    structs(world);
    halves(world);
    bufferedThroughFinalize(ring, from, to);
    boolean first = world.getRank() == 0;
    MPI.Finalize();
    if (first) {
      System.out.println("all is well with " + MPI.getLibVersion());
    }
  }

  private static void columns(Comm comm, int from, int to) throws MPIException {
    Datatype column = Datatype.createVector(ROWS, 1, 2, MPI.DOUBLE);
    column.commit();
    DoubleBuffer matrix = MPI.newDoubleBuffer(2 * ROWS);
    Prequest[] shift = {
      comm.recvInit(MPI.slice(matrix, 1), 1, column, from, 0),
      comm.sSendInit(matrix, 1, column, to, 0)
    };
    for (int round = 0; round < 3; round++) {
      for (int row = 0; row < ROWS; row++) {
        matrix.put(2 * row, row + round + 0.125 * comm.getRank());
      }
      Prequest.startAll(shift);
      Request.waitAll(shift);
      for (int row = 0; row < ROWS; row++) {
        check(matrix.get(2 * row + 1) == row + round + 0.125 * from, "a column");
      }
    }
    Request withdrawn = comm.iRecv(matrix, 1, column, from, 1);
    withdrawn.cancel();
    check(withdrawn.waitStatus().isCancelled(), "a cancelled receive");
    withdrawn.free();
    comm.barrier();
  }

  private static void threads(Comm comm, int from, int to) throws Exception {
    List<Future<int[]>> received = new ArrayList<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 1; i <= 20; i++) {
        int length = 2000 * i;
        threads.execute(() -> comm.send(new int[length], length, MPI.INT, to, 2));
        received.add(
            threads.submit(
                () -> {
                  Message message = new Message();
                  int[] data = new int[message.mProbe(from, 2, comm).getCount(MPI.INT)];
                  message.mRecv(data, data.length, MPI.INT);
                  return data;
                }));
      }
    }
    check(
        received.stream().mapToInt(data -> data.resultNow().length).sum() == 2000 * 210, "threads");
  }

  private static void structs(Intracomm world) throws MPIException {
    Sample layout = new Sample();
    Op merge =
        new Op(
            new UserFunction() {
              @Override
              public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type)
                  throws MPIException {
                for (int i = 0; i < count; i++) {
                  Sample.Data left = layout.getData(in, i);
                  Sample.Data right = layout.getData(inOut, i);
                  right.add(left.weight(), left.count());
                }
              }
            },
            true);
    ByteBuffer samples = MPI.newByteBuffer(2 * layout.getExtent());
    Sample.Data second = layout.getData(samples, 1);
    second.add(0.5, 1);
    world.allReduce(samples, 2, layout.getType(), merge);
    check(second.count() == world.getSize() && second.weight() == 0.5 * world.getSize(), "structs");
    merge.free();
  }

  private static void halves(Intracomm world) throws MPIException {
    int side = world.getRank() % 2;
    Intercomm inter = world.createIntercomm(world.split(side, 0), 0, 1 - side, 3);
    int[] others = new int[1];
    inter.allReduce(new int[] {1}, others, 1, MPI.INT, MPI.SUM);
    check(others[0] == inter.getRemoteSize(), "the remote group");
    check(inter.merge(side == 1).getSize() == world.getSize(), "the merged groups");
    inter.setErrhandler(MPI.ERRORS_RETURN);
    try {
      inter.send(others, 1, MPI.INT, others[0], 0);
      check(false, "a send to no rank");
    } catch (MPIException e) {
      check(e.getErrorClass() == MPI.ERR_RANK, "the error class");
    }
  }

  /** Nothing but Finalize waits for the send. */
  private static void bufferedThroughFinalize(Comm comm, int from, int to) throws MPIException {
    long[] data = new long[ROWS];
    MPI.attachBuffer(new byte[comm.packSize(ROWS, MPI.LONG) + MPI.BSEND_OVERHEAD]);
    data[ROWS - 1] = comm.getRank();
    comm.bSend(data, ROWS, MPI.LONG, to, 4);
    comm.recv(data, ROWS, MPI.LONG, from, 4);
    check(data[ROWS - 1] == from, "a buffered send");
  }

  private static void check(boolean right, String what) {
    if (!right) {
      throw new IllegalStateException("wrong: " + what);
    }
  }
}

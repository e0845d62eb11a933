import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

/** Four ranks, some of which die. A survivor that sees anything wrong aborts the job. */
public final class Casualties {
  private static final int COUNT = 40_000;

  private static boolean doomed;

  public static void main(String[] args) {
    MPI.Init(args);
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    if (args[0].equals("kill")) {
      killInAnAgreement(killInACollective(MPI.COMM_WORLD));
    } else {
      throwAndRevoke(MPI.COMM_WORLD);
    }
    MPI.Finalize();
  }

  /** Rank 2 is killed inside its reduction's function, with long transfers under way. */
  private static Intracomm killInACollective(Intracomm world) {
    Op op = new Op(new Deadly(), true);
    ByteBuffer values = MPI.newByteBuffer(COUNT * Integer.BYTES);
    int error = MPI.SUCCESS;
    for (int step = 0; error == MPI.SUCCESS; step++) {
      doomed = step == 2 && world.getRank() == 2;
      error = classOf(() -> world.allReduce(values, COUNT, MPI.INT, op));
    }
    check(error == MPI.ERR_PROC_FAILED || error == MPI.ERR_REVOKED, "error class " + error);
    world.revoke();
    return report("a collective", world.shrink());
  }

  /** The agreement's root is killed. One rank joins only after that, so it cannot be over. */
  private static void killInAnAgreement(Intracomm comm) {
    int[] flag = {~(1 << comm.getRank())};
    if (comm.getRank() == 2) {
      classOf(() -> comm.send(null, 0, MPI.INT, 0, 0));
      check(classOf(() -> comm.recv(null, 0, MPI.INT, 0, 0)) == MPI.ERR_PROC_FAILED, "no error");
    }
    Request agreement = comm.iAgree(flag);
    if (comm.getRank() == 0) {
      comm.recv(null, 0, MPI.INT, 1, 0);
      comm.recv(null, 0, MPI.INT, 2, 0);
      check(!agreement.test(), "an agreement without rank 2");
      die();
    } else if (comm.getRank() == 1) {
      classOf(() -> comm.send(null, 0, MPI.INT, 0, 0));
    }
    check(classOf(agreement::waitFor) == MPI.ERR_PROC_FAILED, "an unacknowledged death");
    check(flag[0] == ~0b110, "the flag " + flag[0]);
    comm.failureAck();
    check(comm.failureGetAcked().getSize() == 1 && comm.agree(3) == 3, "the second agreement");
    report("an agreement", comm.shrink());
  }

  /** Only rank 2, from inside Finalize and with no link yet, can pass the revoke on to rank 3. */
  private static void throwAndRevoke(Intracomm world) {
    switch (world.getRank()) {
      case 0 -> {
        classOf(() -> world.recv(null, 0, MPI.INT, 1, 0));
        world.revoke();
      }
      case 1 -> throw new IllegalStateException("no luck");
      case 3 -> {
        int error = classOf(() -> world.recv(null, 0, MPI.INT, 0, 0));
        System.out.println(MPI.getErrorString(error));
      }
      default -> {}
    }
  }

  private static Intracomm report(String place, Intracomm survivors) {
    int[] ranks = {1 << MPI.COMM_WORLD.getRank()};
    survivors.allReduce(ranks, 1, MPI.INT, MPI.SUM);
    if (MPI.COMM_WORLD.getRank() == 1) {
      System.out.println("survivors of " + place + ": " + Integer.toBinaryString(ranks[0]));
    }
    return survivors;
  }

  private static int classOf(Runnable call) {
    try {
      call.run();
      return MPI.SUCCESS;
    } catch (MPIException e) {
      return e.getErrorClass();
    }
  }

  private static void check(boolean holds, String what) {
    if (!holds) {
      System.err.println("wrong: " + what);
      MPI.COMM_WORLD.abort(3);
    }
  }

  private static void die() {
    try {
      new ProcessBuilder("sh", "-c", "kill -KILL " + ProcessHandle.current().pid()).start();
    } catch (IOException e) {
      check(false, e.toString());
    }
    while (true) {
      LockSupport.park();
    }
  }

  private static final class Deadly extends UserFunction {
    @Override
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
      if (doomed) {
        die();
      }
    }
  }
}

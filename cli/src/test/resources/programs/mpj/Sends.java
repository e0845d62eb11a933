import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import mpi.*;

/** Sends, receives and requests, between the ranks 0 and 1, and 2 and 3. */
class Sends extends Habits {
  static final int peer = rank ^ 1;
  static final boolean even = rank % 2 == 0;

  public static void offsetsAndStatus() {
    Object[] arrays = {
      new byte[] {1, 2, 3, 4}, new char[] {1, 2, 3, 4}, new short[] {1, 2, 3, 4},
      new boolean[] {false, true, true, false}, ints(1, 2, 3, 4), new long[] {1, 2, 3, 4},
      new float[] {1, 2, 3, 4}, new double[] {1, 2, 3, 4}, new String[] {"a", "b", null, "d"}
    };
    Datatype[] types = {
      MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.BOOLEAN, MPI.INT, MPI.LONG, MPI.FLOAT, MPI.DOUBLE, MPI.OBJECT
    };
    for (int i = 0; i < types.length; i++) {
      Class<?> element = arrays[i].getClass().getComponentType();
      Object got = java.lang.reflect.Array.newInstance(element, 6);
      Object expected = java.lang.reflect.Array.newInstance(element, 6);
      System.arraycopy(arrays[i], 1, expected, 3, 2);
      world.Send(arrays[i], 1, 2, types[i], peer, i);
      Status next = world.Probe(peer, MPI.ANY_TAG);
      equal(ints(2, 2), ints(next.count, next.Get_count(types[i])));
      Status status = world.Recv(got, 3, 3, types[i], MPI.ANY_SOURCE, MPI.ANY_TAG);
      equal(expected, got);
      equal(ints(peer, i, 2, 2), ints(status.source, status.tag, status.count, status.numEls));
      equal(2, status.Get_count(types[i]));
    }
    equal(null, world.Iprobe(peer, 50));
    world.Send(null, 0, 0, MPI.INT, peer, -7);
    equal(-7, world.Recv(null, 0, 0, MPI.INT, peer, MPI.ANY_TAG).tag);
    equal(MPI.PROC_NULL, world.Recv(new int[1], 0, 1, MPI.INT, MPI.PROC_NULL, 0).source);
  }

  public static void sendsAreEagerUpTo128KiB() {
    int[] data = upTo(32 * 1024);
    world.Send(data, 0, data.length, MPI.INT, peer, 1);
    world.Isend(data, 0, data.length, MPI.INT, peer, 2).Wait();
    world.Send(new Object[] {new int[30_000]}, 0, 1, MPI.OBJECT, peer, 3);
    // More than the receiver gives credit for, under the limit that the test sets.
    for (int i = 0; i < 1000; i++) world.Send(data, i, 1, MPI.INT, peer, 4);
    Arrays.fill(data, -1);
    world.Barrier();
    for (int i = 0; i < 1000; i++) {
      world.Recv(data, 0, 1, MPI.INT, peer, 4);
      equal(i, data[0]);
    }
    world.Recv(new Object[1], 0, 1, MPI.OBJECT, peer, 3);
    for (int tag = 2; tag > 0; tag--) {
      world.Recv(data, 0, data.length, MPI.INT, peer, tag);
      equal(upTo(data.length), data);
    }
  }

  public static void isendCopies() {
    for (int length : ints(1, 5000, 300_000)) {
      int[] data = upTo(length);
      Request[] sends = {
        world.Isend(data, 0, length, MPI.INT, peer, 0), world.Issend(data, 0, length, MPI.INT, peer, 0)
      };
      for (int i = 0; i < 2; i++) {
        Arrays.fill(data, -1);
        world.Recv(data, 0, length, MPI.INT, peer, 0);
        equal(upTo(length), data);
      }
      Request.Waitall(sends);
    }
  }

  public static void sendsArriveWithoutAnotherCall() throws Exception {
    int[] data = upTo(300_000);
    Path arrived = Path.of("arrived-" + rank / 2);
    if (even) {
      world.Isend(data, 0, data.length, MPI.INT, peer, 0);
      world.Send(new Object[] {data.length, new int[20_000]}, 0, 2, MPI.OBJECT, peer, 0);
      while (!Files.deleteIfExists(arrived)) Thread.sleep(5);
    } else {
      equal(data.length, world.Recv(data, 0, data.length, MPI.INT, peer, 0).count);
      equal(2, world.Recv(new Object[2], 0, 2, MPI.OBJECT, peer, 0).count);
      Files.createFile(arrived);
    }
  }

  public static void modes() {
    int[] data = upTo(100_000);
    fails("Buffer_attach", () -> world.Bsend(data, 0, 1, MPI.INT, peer, 0));
    MPI.Buffer_attach(ByteBuffer.allocate(400_000 + MPI.BSEND_OVERHEAD));
    world.Bsend(data, 0, data.length, MPI.INT, peer, 0);
    world.Ibsend(data, 1, 1, MPI.INT, peer, 0).Wait();
    world.Rsend(data, 2, 1, MPI.INT, peer, 0);
    world.Irsend(data, 3, 1, MPI.INT, peer, 0).Wait();
    Request synchronous = world.Issend(data, 4, 1, MPI.INT, peer, 0);
    equal(null, synchronous.Test());
    world.Barrier();
    int[] got = new int[data.length];
    for (int i = 0; i < 5; i++) {
      world.Recv(got, 0, got.length, MPI.INT, peer, 0);
      equal(i, got[0]);
    }
    synchronous.Wait();
    MPI.Buffer_detach();
    Request receive = world.Irecv(got, 0, 1, MPI.INT, peer, 0);
    world.Ssend(data, 9, 1, MPI.INT, peer, 0);
    receive.Wait();
    equal(9, got[0]);
  }

  public static void requests() {
    int[] got = new int[2];
    Point[] points = new Point[1];
    Request[] all = {
      world.Irecv(got, 0, 1, MPI.INT, peer, 0), world.Irecv(points, 0, 1, MPI.OBJECT, peer, 1),
      world.Irecv(got, 1, 1, MPI.INT, peer, 2), MPI.REQUEST_NULL
    };
    equal(null, Request.Testany(all));
    equal(null, Request.Testall(all));
    equal(0, Request.Testsome(all).length);
    world.Barrier();
    world.Send(new Point[] {new Point(rank)}, 0, 1, MPI.OBJECT, peer, 1);
    Status first = Request.Waitany(all);
    equal(ints(1, peer, 1), ints(first.index, first.source, first.count));
    equal(new Point(peer), points[0]);
    equal(true, all[1].Is_null());
    world.Barrier();
    world.Send(ints(7), 0, 1, MPI.INT, peer, 2);
    equal(2, Request.Waitsome(all)[0].index);
    all[0].Cancel();
    equal(true, Request.Waitall(all)[0].Test_cancelled());
    equal(MPI.UNDEFINED, Request.Waitany(all).index);
    equal(ints(0, 7), got);
  }

  public static void persistent() {
    int[] data = new int[2];
    Prequest[] both = {
      world.Send_init(data, 0, 1, MPI.INT, peer, 0), world.Recv_init(data, 1, 1, MPI.INT, peer, 0)
    };
    for (int i = 0; i < 3; i++) {
      data[0] = i;
      Prequest.Startall(both);
      Request.Waitall(both);
      equal(i, data[1]);
    }
  }

  public static void sendrecv() {
    for (int length : ints(2, 100_000)) {
      int[] data = new int[length];
      int[] got = new int[length];
      data[length - 1] = rank;
      equal(length, world.Sendrecv(data, 0, length, MPI.INT, peer, 0, got, 0, length, MPI.INT, peer, 0).count);
      world.Sendrecv_replace(data, 0, length, MPI.INT, peer, 0, peer, 0);
      equal(ints(peer, peer), ints(got[length - 1], data[length - 1]));
    }
    Point[] points = {new Point(rank)};
    world.Sendrecv_replace(points, 0, 1, MPI.OBJECT, peer, 0, peer, 0);
    equal(new Point(peer), points[0]);
  }

  public static void threads() throws Exception {
    equal(MPI.THREAD_MULTIPLE, MPI.queryThread());
    int[] got = new int[400];
    Thread[] threads = new Thread[4];
    for (int t = 0; t < 4; t++) {
      int tag = t;
      threads[t] = Thread.ofPlatform().start(() -> {
        for (int i = 100 * tag; i < 100 * tag + 100; i++) {
          world.Isend(ints(i), 0, 1, MPI.INT, peer, tag);
          world.Recv(got, i, 1, MPI.INT, peer, tag);
        }
      });
    }
    for (Thread thread : threads) thread.join();
    equal(upTo(400), got);
  }

  public static void errorsThrow() {
    fails("9", () -> world.Send(ints(1), 0, 1, MPI.INT, 9, 0));
    fails("double[]", () -> world.Send(ints(1), 0, 1, MPI.DOUBLE, peer, 0));
    fails("offset", () -> world.Send(ints(1), 2, 1, MPI.INT, peer, 0));
    fails("ERR_", () -> world.Send(ints(1, 2), 1, 2, MPI.INT, peer, 0));
    fails("ERR_", () -> world.Recv(ints(1, 2), 1, 2, MPI.INT, peer, 0));
    fails("objects", () -> world.Send(ints(1), 0, 1, MPI.OBJECT, peer, 0));
    world.Send(ints(1, 2), 0, 2, MPI.INT, peer, 0);
    fails("TRUNCATE", () -> world.Recv(new int[1], 0, 1, MPI.INT, peer, 0));
    for (int i = 0; i < 2; i++) world.Send(new String[] {"a", "b"}, 0, 2, MPI.OBJECT, peer, 0);
    fails("room for 1", () -> world.Recv(new String[2], 0, 1, MPI.OBJECT, peer, 0));
    fails("String", () -> world.Recv(new Point[2], 0, 2, MPI.OBJECT, peer, 0));
    fails("Thread", () -> world.Bcast(new Object[] {new Thread()}, 0, 1, MPI.OBJECT, 0));
    fails("ERR_", () -> ((Intracomm) world.clone()).Bcast(ints(1), 0, 1, MPI.INT, 9));
  }
}

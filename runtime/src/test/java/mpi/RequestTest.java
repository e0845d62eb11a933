package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestTest {
  private static Request receive(Comm comm, int tag) {
    return comm.iRecv(new int[1], 1, MPI.INT, 0, tag);
  }

  private static void send(Comm comm, int tag) {
    comm.send(new int[] {tag}, 1, MPI.INT, 0, tag);
  }

  @Test
  void aTestSaysNotYetUntilTheMessageIsThere() {
    ApiJob.run(
        1,
        world -> {
          Request request = receive(world, 3);
          assertThat(request.test()).isFalse();
          assertThat(request.testStatus()).isNull();
          assertThat(request.getStatus()).isNull();
          send(world, 3);
          while (request.getStatus() == null) {
            Thread.onSpinWait();
          }
          assertThat(request.isNull()).isFalse();
          assertThat(request.testStatus().getTag()).isEqualTo(3);
          assertThat(request.isNull()).isTrue();
          assertThat(request.waitStatus().getTag()).isEqualTo(MPI.ANY_TAG);
          request.free();
          assertFails(MPI.ERR_REQUEST, request::cancel);
        });
  }

  @Test
  void anySomeAndAllSkipWhatIsNotActive() {
    ApiJob.run(
        1,
        world -> {
          Request[] requests = {
            MPI.REQUEST_NULL, receive(world, 1), null, receive(world, 3), receive(world, 4)
          };
          assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
          assertThat(Request.testAnyStatus(requests)).isNull();
          assertThat(Request.testSome(requests)).isEmpty();
          send(world, 3);
          assertThat(Request.waitAny(requests)).isEqualTo(3);
          send(world, 4);
          assertThat(Request.testAll(requests)).isFalse();
          assertThat(Request.testAllStatus(requests)).isNull();
          assertThat(Request.waitSome(requests)).containsExactly(4);
          send(world, 1);
          assertThat(Request.waitAllStatus(requests))
              .extracting(Status::getTag)
              .containsExactly(-1, 1, -1, -1, -1);
          assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
          assertThat(Request.testAnyStatus(requests).getIndex()).isEqualTo(MPI.UNDEFINED);
          assertThat(Request.waitSome(requests)).isNull();
          assertThat(Request.testSomeStatus(requests)).isNull();
          assertThat(Request.testAll(requests)).isTrue();
        });
  }

  @Test
  void aFailureAmongSeveralIsInItsStatus() {
    ApiJob.run(
        1,
        world -> {
          Request[] requests = {receive(world, 0), receive(world, 1), receive(world, 2)};
          send(world, 0);
          world.send(new int[2], 2, MPI.INT, 0, 1);
          send(world, 2);
          MPIException error = assertFails(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests));
          assertThat(error).hasMessageContaining("request 1 failed with MPI_ERR_TRUNCATE");
          assertThat(error.getStatuses())
              .extracting(Status::getError)
              .containsExactly(MPI.SUCCESS, MPI.ERR_TRUNCATE, MPI.SUCCESS);
          assertThat(requests).allMatch(Request::isNull);
        });
  }

  @Test
  void aCollectiveThatHasFinishedCanBeFreed() {
    ApiJob.run(
        2,
        world -> {
          Prequest persistent = world.barrierInit();
          persistent.start();
          for (Request request : List.of(persistent, world.iBarrier())) {
            while (request.getStatus() == null) {
              Thread.onSpinWait();
            }
            request.free();
            assertThat(request.isNull()).isTrue();
          }
          assertThat(world.agree(1)).isEqualTo(1);
        });
  }

  @Test
  void oneFailureHasItsStatus() {
    ApiJob.run(
        1,
        world -> {
          Request[] requests = {receive(world, 0), receive(world, 1)};
          for (int tag : new int[] {1, 0, 2}) {
            world.send(new int[2], 2, MPI.INT, 0, tag);
          }
          List<Runnable> calls =
              List.of(
                  requests[0]::waitFor,
                  () -> Request.waitAny(requests),
                  () -> world.recv(new int[1], 1, MPI.INT, 0, MPI.ANY_TAG));
          assertThat(calls)
              .map(call -> assertFails(MPI.ERR_TRUNCATE, call::run).getStatuses()[0])
              .extracting(status -> List.of(status.getTag(), status.getIndex()))
              .containsExactly(List.of(0, MPI.UNDEFINED), List.of(1, 1), List.of(2, MPI.UNDEFINED));
        });
  }

  @Test
  void aCancelledOperationMovesNothing() {
    ApiJob.run(
        1,
        world -> {
          for (Request request :
              List.of(receive(world, 1), world.isSend(new int[1], 1, MPI.INT, 0, 2))) {
            request.cancel();
            assertThat(request.waitStatus().isCancelled()).isTrue();
          }
          assertThat(world.iProbe(0, MPI.ANY_TAG)).isNull();
          Request matched = receive(world, 1);
          world.sSend(new int[1], 1, MPI.INT, 0, 1);
          matched.cancel();
          assertThat(matched.waitStatus().isCancelled()).isFalse();
        });
  }

  @Test
  void persistentRequestsSendWhatTheBufferHoldsAtEachStart() {
    ApiJob.run(
        1,
        world -> {
          world.state().bufferedSends().attach(new byte[1024]);
          int[] out = {0};
          int[] in = {0};
          Prequest receive = world.recvInit(in, 1, MPI.INT, 0, 0);
          for (Prequest send :
              List.of(
                  world.sendInit(out, 1, MPI.INT, 0, 0),
                  world.sSendInit(out, 1, MPI.INT, 0, 0),
                  world.bSendInit(out, 1, MPI.INT, 0, 0),
                  world.rSendInit(out, 1, MPI.INT, 0, 0))) {
            Prequest[] both = {receive, send};
            for (int round = 0; round < 3; round++) {
              out[0]++;
              Prequest.startAll(both);
              assertFails(MPI.ERR_REQUEST, send::start);
              Request.waitAll(both);
              assertThat(in).isEqualTo(out);
            }
            assertThat(send.isNull()).isFalse();
            send.free();
            assertThat(send.isNull()).isTrue();
            assertFails(MPI.ERR_REQUEST, send::start);
          }
        });
  }

  @Test
  void aFreedSendKeepsItsBufferAndIsDeliveredThroughFinalize() {
    int count = PointToPointTest.LONG_MESSAGE;
    ApiJob.run(
        2,
        world -> {
          if (world.getRank() == 0) {
            world.iSend(MPI.newIntBuffer(count).put(count - 1, 42), count, MPI.INT, 1, 0).free();
            System.gc();
          }
          world.barrier();
          if (world.getRank() == 1) {
            int[] got = new int[count];
            world.recv(got, count, MPI.INT, 0, 0);
            assertThat(got[count - 1]).isEqualTo(42);
          }
        });
  }

  @Test
  void aFinishedCallLetsGoOfItsBuffer() {
    ApiJob.run(
        1,
        world -> {
          WeakReference<int[]> used = useABuffer(world);
          System.gc();
          assertThat(used.get()).isNull();
        });
  }

  private static WeakReference<int[]> useABuffer(Intracomm world) {
    int[] buffer = new int[4];
    world.sendRecv(new int[4], 4, MPI.INT, 0, 0, buffer, 4, MPI.INT, 0, 0);
    world.allReduce(buffer, 4, MPI.INT, MPI.SUM);
    world.allGatherv(buffer, new int[] {4}, new int[] {0}, MPI.INT);
    return new WeakReference<>(buffer);
  }

  private record Work(List<String> calls) implements Grequest.Callbacks {
    @Override
    public void query(Status status) {
      calls.add("query");
      status.setElements(MPI.INT, 3);
      status.setSource(5);
      status.setTag(6);
      status.setCancelled(true);
    }

    @Override
    public void free() {
      calls.add("free");
    }

    @Override
    public void cancel(boolean complete) {
      calls.add("cancel " + complete);
    }
  }

  @Test
  void aGeneralizedRequestFinishesWhenAnotherThreadSaysSo() {
    ApiJob.run(
        1,
        world -> {
          Work work = new Work(new ArrayList<>());
          Grequest request = new Grequest(world, work);
          assertThat(request.test()).isFalse();
          request.cancel();
          Thread.ofVirtual().start(request::complete);
          Status status = Request.waitAllStatus(new Request[] {request})[0];
          assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
              .containsExactly(5, 6, 3);
          assertThat(status.isCancelled()).isTrue();
          request.free();
          assertThat(work.calls()).containsExactly("cancel false", "query", "free");
          assertFails(MPI.ERR_REQUEST, request::complete);
        });
  }

  @Test
  void aFreedGeneralizedRequestIsCleanedUpOnceComplete() {
    ApiJob.run(
        1,
        world -> {
          Work work = new Work(new ArrayList<>());
          Grequest request = new Grequest(world, work);
          request.free();
          assertThat(work.calls()).isEmpty();
          request.complete();
          assertThat(work.calls()).containsExactly("free");

          Grequest failing =
              new Grequest(
                  world,
                  status -> {
                    throw new MPIException(MPI.ERR_IO, "no disk");
                  });
          failing.complete();
          assertFails(MPI.ERR_IO, failing::waitFor);
        });
  }

  /** The first 2 GiB fall on one block again and again, so that the test needs little memory. */
  @Test
  void aMessageMayExceedTwoGibibytes() {
    int block = 1 << 16;
    Datatype sameBlockAgain =
        Datatype.createResized(Datatype.createContiguous(block, MPI.INT), 0, 0);
    Datatype whole =
        Datatype.createStruct(
            new int[] {1 << 13, block},
            new int[] {0, 4 * block},
            new Datatype[] {sameBlockAgain, MPI.INT});
    whole.commit();
    int[] sent = IntStream.range(0, 2 * block).toArray();
    ApiJob.run(
        1,
        world -> {
          int[] got = new int[2 * block];
          Status status = world.sendRecv(sent, 1, whole, 0, 0, got, 1, whole, 0, 0);
          assertThat(status.getCountLong(MPI.BYTE)).isEqualTo((1L << 31) + 4L * block);
          assertThat(status.getCount(MPI.BYTE)).isEqualTo(MPI.UNDEFINED);
          assertThat(got).isEqualTo(sent);
        });
  }

  @Test
  void callsThatNeverWaitStillAdvanceOtherOperations() {
    AtomicBoolean matched = new AtomicBoolean();
    ApiJob.run(
        2,
        world -> {
          if (world.getRank() == 0) {
            world.sSend(new int[1], 1, MPI.INT, 1, 0);
            matched.set(true);
            return;
          }
          Request receive = receive(world, 0);
          while (!matched.get()) {
            world.send(null, 0, MPI.INT, MPI.PROC_NULL, 0);
            LockSupport.parkNanos(10_000);
          }
          assertThat(receive.waitStatus().getCount(MPI.INT)).isOne();
        });
  }

  @Test
  void everySingleSendAdvancesAnOutstandingReceive() {
    ApiJob.run(
        1,
        world -> {
          for (int round = 0; round < 40; round++) {
            Request receive = world.iRecv(new int[1], 1, MPI.INT, 0, 0);
            world.send(new int[1], 1, MPI.INT, 0, 0);
            assertThat(receive.isDone()).isTrue();
            receive.waitFor();
          }
        });
  }

  @Test
  void blockingCallsOnArraysAllocateOnlyTheirStatus() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    ApiJob.run(
        1,
        world -> {
          double[] out = new double[4];
          double[] in = new double[4];
          int[] counts = {4};
          int[] starts = {0};
          int rounds = 1000;
          long least = Long.MAX_VALUE;
          for (int batch = 0; batch < 5; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < rounds; i++) {
              world.send(out, 4, MPI.DOUBLE, 0, 0);
              world.recv(in, 4, MPI.DOUBLE, 0, 0);
              world.barrier();
              world.bcast(in, 4, MPI.DOUBLE, 0);
              world.allReduce(out, in, 4, MPI.DOUBLE, MPI.SUM);
              world.allToAll(out, 4, MPI.DOUBLE, in, 4, MPI.DOUBLE);
              world.allGatherv(out, 4, MPI.DOUBLE, in, counts, starts, MPI.DOUBLE);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
          }
          // A status has 40 bytes, and the smallest further object would have 16.
          assertThat(least / rounds).isLessThan(40 + 16);
        });
  }
}

package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadsTest {
  private interface Worker {
    void run(int thread) throws Exception;
  }

  private static void inThreads(ExecutorService threads, int count, Worker worker)
      throws Exception {
    try (threads) {
      List<Callable<Boolean>> tasks =
          IntStream.range(0, count)
              .<Callable<Boolean>>mapToObj(
                  i ->
                      () -> {
                        worker.run(i);
                        return true;
                      })
              .toList();
      for (Future<Boolean> task : threads.invokeAll(tasks)) {
        assertThat(task.get()).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {MPI.THREAD_SINGLE, MPI.THREAD_MULTIPLE})
  void farMoreVirtualThreadsThanCarriersCanBlockAtOnce(int level) {
    ApiJob.run(
        ThreadJob.of(2),
        level,
        world ->
            inThreads(
                Executors.newVirtualThreadPerTaskExecutor(),
                200,
                thread -> {
                  int other = 1 - world.getRank();
                  // Opposite orders, so that the first threads of one rank wait for the last of the
                  // other.
                  int tag = world.getRank() == 0 ? thread : 199 - thread;
                  int[] data = new int[tag % 20 == 0 ? 50_000 : 1];
                  for (int round = 0; round < 3; round++) {
                    Arrays.fill(data, 1000 * round + 2 * tag + world.getRank());
                    world.sendRecvReplace(data, data.length, MPI.INT, other, tag, other, tag);
                    assertThat(data[data.length - 1]).isEqualTo(1000 * round + 2 * tag + other);
                  }
                }));
  }

  @ParameterizedTest
  @ValueSource(ints = {MPI.THREAD_SINGLE, MPI.THREAD_MULTIPLE})
  void threadsMakeAndUseCommunicatorsOfTheirOwn(int level) {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1),
        level,
        world -> {
          List<Intracomm> parents = List.of(world.dup(), world.dup(), world.dup());
          inThreads(
              Executors.newCachedThreadPool(),
              3,
              thread -> {
                for (int round = 0; round < 5; round++) {
                  Intracomm own =
                      round % 2 == 0
                          ? parents.get(thread).dup()
                          : world.createGroup(world.getGroup(), thread);
                  int[] sum = {thread + round};
                  own.allReduce(sum, 1, MPI.INT, MPI.SUM);
                  assertThat(sum).containsExactly(3 * (thread + round));
                  own.free();
                }
              });
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {MPI.THREAD_SINGLE, MPI.THREAD_MULTIPLE})
  void matchedProbesGiveEachMessageToOneThread(int level) {
    ApiJob.run(
        ThreadJob.of(2),
        level,
        world ->
            inThreads(
                Executors.newCachedThreadPool(),
                4,
                thread -> {
                  for (int i = 1; i <= 50; i++) {
                    if (world.getRank() == 0) {
                      int length = 50 * thread + i;
                      world.send(
                          IntStream.generate(() -> length).limit(length).toArray(),
                          length,
                          MPI.INT,
                          1,
                          0);
                    } else {
                      Message message = new Message();
                      int[] data =
                          new int[message.mProbe(MPI.ANY_SOURCE, 0, world).getCount(MPI.INT)];
                      message.mRecv(data, data.length, MPI.INT);
                      assertThat(data).containsOnly(data.length);
                    }
                  }
                }));
  }

  @ParameterizedTest
  @ValueSource(ints = {MPI.THREAD_SINGLE, MPI.THREAD_FUNNELED, MPI.THREAD_SERIALIZED})
  void threadsMakeEveryKindOfCallAtOnceAtTheLowerLevels(int level, @TempDir Path folder) {
    ApiJob.run(
        level == MPI.THREAD_FUNNELED ? ThreadJob.spread(2) : ThreadJob.of(2),
        level,
        world -> {
          List<Intracomm> comms = List.of(world.dup(), world.dup(), world.dup());
          inThreads(
              Executors.newCachedThreadPool(),
              comms.size(),
              thread -> {
                for (int round = 0; round < 10; round++) {
                  int value = 100 * thread + round;
                  exchange(world, thread, value);
                  accumulate(comms.get(thread), value);
                  writeAndRead(comms.get(thread), folder.resolve("file-" + value), value);
                }
              });
        });
  }

  private static void exchange(Comm comm, int tag, int value) {
    int other = 1 - comm.getRank();
    Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.INT);
    everyOther.commit();
    for (int i = 0; i < 50; i++) {
      int[] got = new int[2];
      Request receive = comm.iRecv(got, 2, MPI.INT, other, tag);
      comm.send(new int[] {value, -1, i}, 1, everyOther, other, tag);
      receive.waitFor();
      assertThat(got).containsExactly(value, i);
    }
    everyOther.free();
  }

  private static void accumulate(Comm comm, int value) {
    int[] sum = {0};
    Win window = new Win(sum, 1, 1, MPI.INFO_NULL, comm);
    window.fence(0);
    for (int target = 0; target < 2; target++) {
      window.accumulate(new int[] {value}, 1, MPI.INT, target, 0, 1, MPI.INT, MPI.SUM);
    }
    window.fence(0);
    window.free();
    assertThat(sum).containsExactly(2 * value);
  }

  private static void writeAndRead(Comm comm, Path path, int value) {
    File file = new File(comm, path.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR);
    file.writeAtAll(4L * comm.getRank(), new int[] {value + comm.getRank()}, 1, MPI.INT);
    comm.barrier();
    int[] both = new int[2];
    file.readAtAll(0, both, 2, MPI.INT);
    file.close();
    assertThat(both).containsExactly(value, value + 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"spin", "sleep"})
  void aThreadGetsInWhileTheOneThatCalledInitWaitsForIt(String wait) {
    ApiJob.run(
        ThreadJob.of(2).with("WAIT", wait),
        MPI.THREAD_SINGLE,
        world -> {
          int[] got = {0};
          if (world.getRank() == 1) {
            world.recv(got, 1, MPI.INT, 0, 0);
            world.send(got, 1, MPI.INT, 0, 0);
          } else {
            Thread.ofPlatform()
                .start(
                    () -> {
                      while (world.state().progress.waitSampler().sample(Duration.ofSeconds(1))
                          == null) {
                        Thread.onSpinWait();
                      }
                      world.send(new int[] {7}, 1, MPI.INT, 1, 0);
                    });
            world.recv(got, 1, MPI.INT, 1, 0);
          }
          assertThat(got).containsExactly(7);
        });
  }

  @Test
  void anErrorHandlerMayWaitForAnotherThreadsCall() {
    ApiJob.run(
        1,
        world -> {
          int[] got = {0};
          Runnable hook = () -> world.allReduce(new int[] {7}, got, 1, MPI.INT, MPI.SUM);
          world.setErrhandler(Errhandler.create((_, _) -> CompletableFuture.runAsync(hook).join()));
          ApiJob.assertFails(MPI.ERR_RANK, () -> world.send(got, 1, MPI.INT, 5, 0));
          assertThat(got).containsExactly(7);
        });
  }

  @Test
  void aVirtualThreadThatIsARanksOnlyCallerGivesUpItsCarrierToWait() {
    sumOnMoreRanksThanCarriers("sleep", Request::waitFor);
  }

  @Test
  void aVirtualThreadThatTestsInALoopGivesUpItsCarrier() {
    sumOnMoreRanksThanCarriers(
        "spin",
        request -> {
          while (!request.test()) {
            Thread.onSpinWait();
          }
        });
  }

  /** In each round one rank asks for a carrier only when the others have taken them all. */
  private static void sumOnMoreRanksThanCarriers(String wait, Consumer<Request> completion) {
    int ranks = Runtime.getRuntime().availableProcessors() + 1;
    Semaphore started = new Semaphore(0);
    ApiJob.run(
        ThreadJob.of(ranks).with("WAIT", wait),
        MPI.THREAD_SERIALIZED,
        world -> {
          for (int round = 0; round < 30; round++) {
            boolean late = world.getRank() == round % ranks;
            if (late) {
              started.acquire(ranks - 1);
            }
            inThreads(
                Executors.newVirtualThreadPerTaskExecutor(),
                1,
                thread -> {
                  int[] sum = {1};
                  Request request = world.iAllReduce(sum, 1, MPI.INT, MPI.SUM);
                  started.release(late ? 0 : 1);
                  completion.accept(request);
                  assertThat(sum).containsExactly(ranks);
                });
            world.barrier();
          }
        });
  }

  @Test
  void ranksConnectWhileTheProgramsVirtualThreadsComputeOnEveryCarrier() throws Exception {
    int carriers = Runtime.getRuntime().availableProcessors();
    CountDownLatch computing = new CountDownLatch(carriers);
    AtomicBoolean connected = new AtomicBoolean();
    try {
      for (int i = 0; i < carriers; i++) {
        Thread.startVirtualThread(
            () -> {
              computing.countDown();
              while (!connected.get()) {
                Thread.onSpinWait();
              }
            });
      }
      computing.await();
      ApiJob.run(
          ThreadJob.spread(2),
          MPI.THREAD_FUNNELED,
          world -> {
            int[] sum = {1};
            world.allReduce(sum, 1, MPI.INT, MPI.SUM);
            assertThat(sum).containsExactly(2);
          });
    } finally {
      connected.set(true);
    }
  }
}

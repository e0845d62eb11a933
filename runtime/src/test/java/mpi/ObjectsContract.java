package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages and collectives of objects, on each transport. */
abstract class ObjectsContract {
  record Point(int x, String label) {}

  record Holder(Object held) {}

  /** It can be written and not read. */
  static final class Unreadable implements Serializable {
    private static final long serialVersionUID = 1L;

    private void readObject(ObjectInputStream in) throws IOException {
      throw new IOException("not here, with " + in.available() + " bytes left");
    }
  }

  private static final Holder UNSENDABLE = new Holder(new Plain());

  private static final class Plain {}

  abstract ThreadJob job(int ranks);

  private void run(int ranks, Body<Intracomm> body) {
    ApiJob.run(job(ranks), MPI.THREAD_MULTIPLE, body);
  }

  /** Rows of unequal length, over 128 KiB in all from 200 rows on. */
  private static double[][] matrix(int rows, int seed) {
    double[][] matrix = new double[rows][];
    Arrays.setAll(
        matrix, i -> IntStream.range(0, i).mapToDouble(j -> seed + i + j / 7.0).toArray());
    return matrix;
  }

  private static void limit(Comm comm, Setting setting, String value) {
    assertThat(comm.state().rank().registry().write(setting, value)).isTrue();
  }

  @Test
  void objectsArriveInOrderWithOtherMessages() {
    run(
        2,
        world -> {
          if (world.getRank() == 0) {
            world.sendObject(new Point(1, "a"), 1, 0);
            world.send(new int[] {7}, 1, MPI.INT, 1, 0);
            world.sSendObject(matrix(400, 0), 1, 0);
            world.sendObject(null, 1, 0);
            world.sendObject(5, 1, 0);
            world.sendObject("nobody", MPI.PROC_NULL, 0);
            return;
          }
          ObjectRequest<Point> first = world.iRecvObject(Point.class, 0, 0);
          int[] number = new int[1];
          world.recv(number, 1, MPI.INT, 0, 0);
          assertThat(number).containsExactly(7);
          assertThat(first.waitObject()).isEqualTo(new Point(1, "a")).isSameAs(first.waitObject());
          assertThat(world.probe(0, 0).getObjectCount()).isEqualTo(400);
          assertThat(world.recvObject(double[][].class, 0, 0)).isDeepEqualTo(matrix(400, 0));
          assertThat(world.recvObject(String.class, 0, 0)).isNull();
          Message held = new Message();
          assertThat(held.mProbe(0, 0, world).getObjectCount()).isEqualTo(1);
          assertThat(held.<Integer>mRecvObject()).isEqualTo(5);
          assertThat(world.recvObject(String.class, MPI.PROC_NULL, 0)).isNull();
        });
  }

  @Test
  void requestsTakeWildcardsAndSendACopy() {
    run(
        3,
        world -> {
          int rank = world.getRank();
          if (rank > 0) {
            double[][] changing = matrix(300, rank);
            Request send = world.isSendObject(changing, 0, 10 + rank);
            Arrays.fill(changing[299], -1);
            world.barrier();
            send.waitFor();
            return;
          }
          world.barrier();
          List<ObjectRequest<double[][]>> receives =
              List.of(
                  world.iRecvObject(MPI.ANY_SOURCE, MPI.ANY_TAG),
                  world.iRecvObject(MPI.ANY_SOURCE, MPI.ANY_TAG));
          Request.waitAll(receives.toArray(Request[]::new));
          assertThat(receives).map(ObjectRequest::getSource).containsExactlyInAnyOrder(1, 2);
          for (ObjectRequest<double[][]> receive : receives) {
            assertThat(receive.getTag()).isEqualTo(10 + receive.getSource());
            assertThat(receive.waitObject()).isDeepEqualTo(matrix(300, receive.getSource()));
          }
          ObjectRequest<String> unwanted = world.iRecvObject(1, 0);
          assertThat(unwanted.test()).isFalse();
          unwanted.cancel();
          assertThat(unwanted.waitStatus().isCancelled()).isTrue();
          assertThat(unwanted.waitObject()).isNull();
        });
  }

  @Test
  void threadsThatReceiveTogetherGetEachObjectOnce() {
    run(
        2,
        world -> {
          int peer = 1 - world.getRank();
          List<CompletableFuture<double[][]>> results = new ArrayList<>();
          try (var threads = Executors.newFixedThreadPool(4)) {
            for (int i = 0; i < 24; i++) {
              double[][] mine = matrix(i * 10, 0);
              results.add(
                  CompletableFuture.supplyAsync(
                      () -> world.sendRecvObject(mine, peer, 0, MPI.ANY_SOURCE, 0), threads));
            }
          }
          assertThat(results.stream().map(CompletableFuture::join))
              .allSatisfy(got -> assertThat(got).isDeepEqualTo(matrix(got.length, 0)))
              .map(got -> got.length / 10)
              .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 24).boxed().toList());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 6})
  void collectivesMoveShortAndLongObjects(int size) {
    run(
        size,
        world -> {
          int rank = world.getRank();
          int root = size - 1;
          for (int rows : new int[] {3, 250}) {
            double[][] mine = matrix(rows, rank);
            List<double[][]> all = IntStream.range(0, size).mapToObj(r -> matrix(rows, r)).toList();
            assertThat(world.bcastObject(mine, root)).isDeepEqualTo(all.get(root));
            assertThat(world.gatherObject(mine, root))
                .containsExactlyElementsOf(rank == root ? all : List.of());
            assertThat(world.<double[][]>scatterObject(rank == root ? all : null, root))
                .isDeepEqualTo(mine);
            assertThat(world.allGatherObject(mine)).containsExactlyElementsOf(all);
            assertThat(world.allToAllObject(all))
                .containsExactlyElementsOf(Collections.nCopies(size, mine));
          }
          double[][] even = new double[40][1000];
          even[39][999] = rank;
          assertThat(world.bcastObject(even, root)[39]).hasSize(1000).endsWith(root);
          assertThat(world.<Point>unpackObject(world.packObject(new Point(rank, "p"))).x())
              .isEqualTo(rank);
          String text = "no arrays ".repeat(500);
          assertThat(world.bcastObject(rank == 0 ? text : null, 0)).isEqualTo(text);
          assertThat(world.allToAllObject(Collections.nCopies(size, rank)))
              .isEqualTo(IntStream.range(0, size).boxed().toList());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 7})
  void reductionsKeepRankOrderAndLeaveTheirOperands(int size) {
    run(
        size,
        world -> {
          int rank = world.getRank();
          List<Integer> mine = new ArrayList<>(List.of(rank));
          List<Integer> all = IntStream.range(0, size).boxed().toList();
          for (int root : new int[] {0, size - 1}) {
            assertThat(world.reduceObject(mine, ObjectsContract::append, root))
                .isEqualTo(rank == root ? all : null);
          }
          assertThat(world.allReduceObject(mine, ObjectsContract::append)).isEqualTo(all);
          assertThat(world.scanObject(mine, ObjectsContract::append))
              .isEqualTo(all.subList(0, rank + 1));
          assertThat(mine).containsExactly(rank);
        });
  }

  private static List<Integer> append(List<Integer> lower, List<Integer> higher) {
    lower.addAll(higher);
    return lower;
  }

  @Test
  void collectivesCrossAnIntercommunicator() {
    run(
        5,
        world -> {
          int rank = world.getRank();
          boolean low = rank < 2;
          Intercomm inter = world.createIntercomm(world.split(low ? 0 : 1, 0), 0, low ? 2 : 0, 9);
          int root = !low ? 1 : rank == 1 ? MPI.ROOT : MPI.PROC_NULL;
          List<String> remote = low ? List.of("2", "3", "4") : List.of("0", "1");
          String mine = String.valueOf(rank);
          assertThat(inter.bcastObject(mine, root)).isEqualTo(low ? mine : "1");
          assertThat(inter.bcastObject(matrix(250, rank), root))
              .isDeepEqualTo(matrix(250, low ? rank : 1));
          assertThat(inter.gatherObject(mine, root)).isEqualTo(rank == 1 ? remote : List.of());
          assertThat(inter.<String>scatterObject(remote, root)).isEqualTo(low ? null : mine);
          assertThat(inter.allGatherObject(mine)).isEqualTo(remote);
          assertThat(inter.allToAllObject(remote)).containsOnly(mine).hasSameSizeAs(remote);
          assertThat(inter.reduceObject(mine, String::concat, root))
              .isEqualTo(rank == 1 ? "234" : null);
          assertThat(inter.allReduceObject(mine, String::concat)).isEqualTo(low ? "234" : "01");
          failsNaming("Plain", () -> inter.bcastObject(UNSENDABLE, root));
          failsNaming("Unreadable", () -> inter.bcastObject(new Unreadable(), root));
          failsNaming("Plain", () -> inter.allGatherObject(rank == 3 ? UNSENDABLE : mine));
        });
  }

  private static void failsNaming(String name, ThrowingCallable call) {
    assertThat(assertFails(MPI.ERR_TYPE, call)).hasMessageContaining(name);
  }

  @Test
  void aMessageThatCannotBeSentOrReadFailsItsReceive() {
    run(
        2,
        world -> {
          if (world.getRank() == 0) {
            failsNaming("Plain", () -> world.sendObject(UNSENDABLE, 1, 0));
            failsNaming("Plain", () -> world.iSendObject(UNSENDABLE, 1, 0));
            world.sendObject(new Unreadable(), 1, 0);
            world.sendObject("text", 1, 0);
            world.send(new int[64], 64, MPI.INT, 1, 0);
            world.sendObject(new Point(1, "after"), 1, 0);
            return;
          }
          failsNaming(
              "rank 0 cannot send a " + Holder.class.getName(), () -> world.recvObject(0, 0));
          ObjectRequest<Object> request = world.iRecvObject(0, 0);
          assertFails(MPI.ERR_IN_STATUS, () -> Request.waitAll(new Request[] {request}));
          failsNaming("Plain", request::waitObject);
          failsNaming("Unreadable", () -> world.recvObject(0, 0));
          failsNaming("sent a java.lang.String", () -> world.recvObject(Point.class, 0, 0));
          assertThat(world.probe(0, 0).getObjectCount()).isEqualTo(MPI.UNDEFINED);
          failsNaming("not an object", () -> world.recvObject(0, 0));
          assertThat(world.recvObject(Point.class, 0, 0).label()).isEqualTo("after");
        });
  }

  @Test
  void oneBadObjectFailsACollectiveOnEveryRank() {
    run(
        4,
        world -> {
          int rank = world.getRank();
          Map.of("Plain", UNSENDABLE, "Unreadable", new Unreadable())
              .forEach(
                  (name, bad) -> {
                    Object mine = rank == 3 ? bad : "good";
                    List<Object> list = List.of("good", mine, "good", "good");
                    failsNaming(name, () -> world.bcastObject(mine, 3));
                    failsNaming(name, () -> world.bcastObject(List.of(matrix(99, 0), mine), 3));
                    failsNaming(name, () -> world.gatherObject(mine, 1));
                    failsNaming(name, () -> world.scatterObject(list, 3));
                    failsNaming(name, () -> world.allGatherObject(mine));
                    failsNaming(name, () -> world.allToAllObject(list));
                    failsNaming(name, () -> world.reduceObject(mine, (a, _) -> a, 0));
                    failsNaming(name, () -> world.reduceObject(mine, (a, _) -> a, 2));
                    failsNaming(name, () -> world.allReduceObject(mine, (a, _) -> a));
                    failsNaming(name, () -> world.scanObject(mine, (a, _) -> a));
                  });
          assertThat(assertFails(MPI.ERR_COUNT, () -> world.scatterObject(List.of("one"), 2)))
              .hasMessageContaining("rank 2 must give a list of 4");
          assertThat(
                  assertFails(MPI.ERR_OP, () -> world.allReduceObject(rank, (a, b) -> a / (b - 3))))
              .hasMessageContainingAll("rank 2", "java.lang.Integer", "ArithmeticException");
          assertThat(world.allReduceObject(rank, Integer::sum)).isEqualTo(6);
        });
  }

  @Test
  void aReceiversLimitsRefuseWithoutStoppingTheSender() {
    run(
        3,
        world -> {
          int rank = world.getRank();
          if (rank == 1) {
            limit(world, Setting.OBJECT_MAX_BYTES, "4KiB");
            limit(world, Setting.OBJECT_MAX_DEPTH, "2");
          }
          Object large = matrix(300, 0);
          if (rank == 0) {
            world.sendObject(large, 1, 0);
            world.sendObject(matrix(40, 0), 1, 0);
          } else if (rank == 1) {
            tooLarge(() -> world.recvObject(0, 0));
            tooLarge(() -> world.recvObject(0, 0));
          }
          tooLarge(() -> world.bcastObject(large, 0));
          tooLarge(() -> world.bcastObject(large, 1));
          tooLarge(() -> world.gatherObject(rank == 0 ? large : "", 1));
          Object deep = new Holder(new Holder(new Holder(new Holder(""))));
          failsNaming("RANKWIRE_OBJECT_MAX_DEPTH", () -> world.bcastObject(deep, 0));
        });
  }

  @Test
  void aDeadRankFailsTheCallsThatNeedIt() {
    CyclicBarrier started = new CyclicBarrier(5);
    ApiJob.run(
        job(5).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          started.await();
          if (world.getRank() == 2) {
            throw new ThreadJob.Vanish();
          }
          List<ThrowingCallable> calls =
              List.of(
                  () -> world.bcastObject(matrix(250, 0), 0),
                  () -> world.gatherObject("", 0),
                  () -> world.allReduceObject("", String::concat),
                  () -> world.scanObject("", String::concat),
                  () -> world.recvObject(2, 0),
                  () -> world.recvObject(MPI.ANY_SOURCE, 0));
          calls.forEach(call -> assertFails(MPI.ERR_PROC_FAILED, call));
          assertThat(world.shrink().allReduceObject(1, Integer::sum)).isEqualTo(4);
        });
  }

  private static void tooLarge(ThrowingCallable call) {
    assertThat(assertFails(MPI.ERR_TRUNCATE, call))
        .hasMessageContainingAll("rank 1", "RANKWIRE_OBJECT_MAX_BYTES");
  }
}

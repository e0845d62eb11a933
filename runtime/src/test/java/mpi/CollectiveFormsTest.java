package mpi;

import static mpi.ApiJob.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Every overload of every collective passes its arguments on rightly. Algorithms have other tests.
 */
class CollectiveFormsTest {
  private static final Datatype INT = MPI.INT;
  private static final Datatype[] INTS = {INT, INT, INT};
  private static final Op SUM = MPI.SUM;
  private static final int ROOT = 1;
  private static final int[] ONES = {1, 1, 1};
  private static final int[] FORWARDS = {0, 1, 2};
  private static final int[] BACKWARDS = {2, 1, 0};
  private static final int[] FORWARDS_BYTES = {0, 4, 8};
  private static final int[] BACKWARDS_BYTES = {8, 4, 0};

  private static IntBuffer of(int... values) {
    return IntBuffer.wrap(values);
  }

  /**
   * Calls each overload that takes these arguments, in all three forms, on fresh copies of the
   * buffers. The last buffer must then start with {@code expected}.
   */
  private static void check(Comm comm, String name, IntBuffer expected, Object... arguments)
      throws Exception {
    List<String> names =
        List.of(
            name, "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1), name + "Init");
    List<Method> methods =
        Arrays.stream(comm.getClass().getMethods())
            .filter(method -> names.contains(method.getName()) && takes(method, arguments))
            .sorted(Comparator.comparing(Method::toString))
            .toList();
    assertThat(methods.stream().map(Method::getName).distinct())
        .containsExactlyInAnyOrderElementsOf(names);
    for (Method method : methods) {
      Object[] copies = arguments.clone();
      int[] last = {};
      for (int i = 0; i < copies.length; i++) {
        if (copies[i] instanceof IntBuffer buffer) {
          last = buffer.array().clone();
          copies[i] = of(last);
        }
      }
      Object started = method.invoke(comm, copies);
      if (started instanceof Prequest persistent) {
        persistent.start();
      }
      if (started instanceof Request request) {
        request.waitFor();
        request.free();
      }
      assertThat(Arrays.copyOf(last, expected.capacity()))
          .as(method.toString())
          .isEqualTo(expected.array());
    }
  }

  private static boolean takes(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == arguments.length
        && IntStream.range(0, types.length)
            .allMatch(
                i ->
                    types[i].isPrimitive()
                        ? arguments[i] instanceof Integer
                        : types[i].isInstance(arguments[i]));
  }

  @Test
  void rootedCollectives() {
    ApiJob.run(
        3,
        world -> {
          int r = world.getRank();
          boolean root = r == ROOT;
          check(world, "barrier", of());
          check(world, "bcast", of(11), of(10 + r), 1, INT, ROOT);
          check(
              world,
              "gather",
              root ? of(10, 11, 12) : of(0, 0, 0),
              of(10 + r),
              1,
              INT,
              of(0, 0, 0),
              1,
              INT,
              ROOT);
          check(
              world,
              "gather",
              root ? of(10, 11, 12) : of(10 + r),
              root ? of(0, 11, 0) : of(10 + r),
              1,
              INT,
              ROOT);
          check(
              world,
              "gatherv",
              root ? of(12, 11, 10) : of(),
              of(10 + r),
              1,
              INT,
              of(0, 0, 0),
              ONES,
              BACKWARDS,
              INT,
              ROOT);
          check(world, "scatter", of(10 + r), of(10, 11, 12), 1, INT, of(0), 1, INT, ROOT);
          check(
              world,
              "scatter",
              root ? of(10, 11, 12) : of(10 + r),
              root ? of(10, 11, 12) : of(0),
              1,
              INT,
              ROOT);
          check(
              world,
              "scatterv",
              of(12 - r),
              of(10, 11, 12),
              ONES,
              BACKWARDS,
              INT,
              of(0),
              1,
              INT,
              ROOT);
          check(world, "reduce", of(root ? 33 : 0), of(10 + r), of(0), 1, INT, SUM, ROOT);
          check(world, "reduce", of(root ? 33 : 10 + r), of(10 + r), 1, INT, SUM, ROOT);
        });
  }

  @Test
  void theRootAndTheOthersHaveTheirOwnInPlaceForms() {
    ApiJob.run(
        3,
        world -> {
          int r = world.getRank();
          int[] all = {0, 11, 0};
          int[] mine = {10 + r};
          if (r == ROOT) {
            world.gatherv(all, ONES, BACKWARDS, INT, ROOT);
            world.iScatterv(of(all), ONES, FORWARDS, INT, ROOT).waitFor();
            world.iGatherv(of(all), ONES, BACKWARDS, INT, ROOT).waitFor();
            world.scatterv(all, ONES, FORWARDS, INT, ROOT);
            assertThat(all).containsExactly(10, 11, 12);
          } else {
            world.gatherv(mine, 1, INT, ROOT);
            world.iScatterv(of(mine), 1, INT, ROOT).waitFor();
            assertThat(mine).containsExactly(12 - r);
            world.iGatherv(of(mine), 1, INT, ROOT).waitFor();
            world.scatterv(mine, 1, INT, ROOT);
            assertThat(mine).containsExactly(10 + r);
          }
        });
  }

  @Test
  void collectivesWithoutARoot() {
    ApiJob.run(
        3,
        world -> {
          int r = world.getRank();
          IntBuffer none = of(0, 0, 0);
          IntBuffer row = of(10 * r, 10 * r + 1, 10 * r + 2);
          IntBuffer column = of(r, 10 + r, 20 + r);
          IntBuffer crossed = of(2 - r, 12 - r, 22 - r);
          check(world, "allGather", of(0, 10, 20), row, 1, INT, none, 1, INT);
          check(world, "allGather", of(0, 11, 22), row, 1, INT);
          check(world, "allGatherv", of(20, 10, 0), row, 1, INT, none, ONES, BACKWARDS, INT);
          check(world, "allGatherv", of(20, 11, 2), row, ONES, BACKWARDS, INT);
          check(world, "allToAll", column, row, 1, INT, none, 1, INT);
          check(world, "allToAll", column, row, 1, INT);
          check(world, "allToAllv", crossed, row, ONES, BACKWARDS, INT, none, ONES, FORWARDS, INT);
          check(world, "allToAllv", column, row, ONES, FORWARDS, INT);
          check(
              world,
              "allToAllw",
              crossed,
              row,
              ONES,
              BACKWARDS_BYTES,
              INTS,
              none,
              ONES,
              FORWARDS_BYTES,
              INTS);
          check(world, "allToAllw", column, row, ONES, FORWARDS_BYTES, INTS);
          check(world, "allReduce", of(30, 33, 0), row, none, 2, INT, SUM);
          check(world, "allReduce", of(30, 33, 36), row, 3, INT, SUM);
          IntBuffer share = List.of(of(), of(30, 33), of(36)).get(r);
          check(world, "reduceScatter", share, row, none, new int[] {0, 2, 1}, INT, SUM);
          check(world, "reduceScatter", share, row, new int[] {0, 2, 1}, INT, SUM);
          check(world, "reduceScatterBlock", of(30 + 3 * r), row, of(0), 1, INT, SUM);
          check(world, "reduceScatterBlock", of(30 + 3 * r), row, 1, INT, SUM);
          check(world, "scan", of((2 << r) - 1), of(1 << r), of(0), 1, INT, SUM);
          check(world, "scan", of((2 << r) - 1), of(1 << r), 1, INT, SUM);
          check(world, "exScan", of(r == 0 ? -5 : (1 << r) - 1), of(1 << r), of(-5), 1, INT, SUM);
          check(world, "exScan", of(r == 0 ? 1 : (1 << r) - 1), of(1 << r), 1, INT, SUM);
        });
  }

  @Test
  void neighbourhoodCollectives() {
    ApiJob.run(
        3,
        world -> {
          CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
          int left = 10 * ((ring.getRank() + 2) % 3);
          int right = 10 * ((ring.getRank() + 1) % 3);
          IntBuffer mine = of(10 * ring.getRank(), 10 * ring.getRank() + 1);
          IntBuffer none = of(0, 0, 0);
          check(ring, "neighborAllGather", of(left, right), mine, 1, INT, none, 1, INT);
          check(
              ring,
              "neighborAllGatherv",
              of(0, right, left),
              mine,
              1,
              INT,
              none,
              ONES,
              BACKWARDS,
              INT);
          check(ring, "neighborAllToAll", of(left + 1, right), mine, 1, INT, none, 1, INT);
          check(
              ring,
              "neighborAllToAllv",
              of(0, right, left + 1),
              mine,
              ONES,
              FORWARDS,
              INT,
              none,
              ONES,
              BACKWARDS,
              INT);
          check(
              ring,
              "neighborAllToAllw",
              of(0, right, left + 1),
              mine,
              ONES,
              FORWARDS_BYTES,
              INTS,
              none,
              ONES,
              BACKWARDS_BYTES,
              INTS);
        });
  }

  @Test
  void collectivesBetweenGroupsOfUnequalSize() {
    ApiJob.run(
        5,
        world -> {
          Intercomm inter = CommunicatorTest.halves(world);
          int w = world.getRank();
          boolean even = w % 2 == 0;
          // World rank 3 is the root: rank 1 of the odd group.
          int root = even ? 1 : w == 3 ? MPI.ROOT : MPI.PROC_NULL;
          IntBuffer none = of(0, 0, 0);
          check(inter, "bcast", of(w == 1 ? 1 : 3), of(w), 1, INT, root);
          check(inter, "gather", w == 3 ? of(0, 2, 4) : none, of(w), 1, INT, none, 1, INT, root);
          check(
              inter,
              "gatherv",
              w == 3 ? of(4, 2, 0) : none,
              of(w),
              1,
              INT,
              none,
              ONES,
              BACKWARDS,
              INT,
              root);
          check(
              inter, "scatter", of(even ? 7 + w / 2 : 0), of(7, 8, 9), 1, INT, none, 1, INT, root);
          check(
              inter,
              "scatterv",
              of(even ? 9 - w / 2 : 0),
              of(7, 8, 9),
              ONES,
              BACKWARDS,
              INT,
              none,
              1,
              INT,
              root);
          check(inter, "reduce", of(w == 3 ? 6 : 0), of(w), none, 1, INT, SUM, root);
          check(inter, "allReduce", of(even ? 4 : 6), of(w), none, 1, INT, SUM);
          check(
              inter,
              "allGatherv",
              even ? of(0, 3, 1) : of(4, 2, 0),
              of(w),
              1,
              INT,
              none,
              ONES,
              BACKWARDS,
              INT);
          int r = w / 2;
          check(
              inter,
              "allToAll",
              even ? of(10 + r, 30 + r) : of(r, 20 + r, 40 + r),
              of(10 * w, 10 * w + 1, 10 * w + 2),
              1,
              INT,
              none,
              1,
              INT);
          check(
              inter,
              "reduceScatterBlock",
              even ? of(4 * r, 4 * r + 2) : of(9 * r, 9 * r + 3, 9 * r + 6),
              of(0, 1, 2, 3, 4, 5),
              none,
              even ? 2 : 3,
              INT,
              SUM);
          assertFails(MPI.ERR_BUFFER, () -> inter.allReduce(none, 1, INT, SUM));
        });
  }

  @Test
  void oneArrayOnBothSidesSendsWhatItHeld() {
    ApiJob.run(
        3,
        world -> {
          int r = world.getRank();
          int[] both = {10 * r, 10 * r + 1, 10 * r + 2};
          world.allToAll(both, 1, INT, both, 1, INT);
          assertThat(both).containsExactly(r, 10 + r, 20 + r);
          world.allGather(both, 1, INT, both, 1, INT);
          assertThat(both).containsExactly(0, 1, 2);
          world.allReduce(both, both, 3, INT, SUM);
          assertThat(both).containsExactly(0, 3, 6);
          assertFails(MPI.ERR_BUFFER, () -> world.allGatherInit(both, 1, INT, both, 1, INT));
        });
  }

  @Test
  void oneArrayOnBothSidesOfAVOrNeighbourhoodFormSendsWhatItHeld() {
    // Long enough that a block is read only after others may have arrived.
    int block = 20_000;
    int[] counts = {block, block, block};
    int[] starts = {0, block, 2 * block};
    int[] reversed = {2 * block, block, 0};
    ApiJob.run(
        3,
        world -> {
          int me = world.getRank();
          int[] all = numberedBlocks(me, block);
          world.allGatherv(all, block, MPI.INT, all, counts, starts, MPI.INT);
          assertThat(blockEnds(all, block)).containsExactly(0, 10, 20);

          all = numberedBlocks(me, block);
          world.gatherv(all, block, MPI.INT, all, counts, reversed, MPI.INT, 0);
          assertThat(blockEnds(all, block)[2]).isEqualTo(me == 0 ? 0 : 10 * me + 2);

          all = numberedBlocks(me, block);
          world.scatterv(all, counts, starts, MPI.INT, all, block, MPI.INT, 2);
          assertThat(blockEnds(all, block)[0]).isEqualTo(20 + me);

          all = numberedBlocks(me, block);
          world.allToAllv(all, counts, starts, MPI.INT, all, counts, reversed, MPI.INT);
          assertThat(blockEnds(all, block)).containsExactly(20 + me, 10 + me, me);

          all = numberedBlocks(me, block);
          CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
          ring.neighborAllGather(all, block, MPI.INT, all, block, MPI.INT);
          assertThat(blockEnds(all, block)).startsWith(10 * ((me + 2) % 3), 10 * ((me + 1) % 3));
        });
  }

  private static int[] numberedBlocks(int rank, int block) {
    return IntStream.range(0, 3 * block).map(i -> 10 * rank + i / block).toArray();
  }

  private static int[] blockEnds(int[] blocks, int block) {
    return new int[] {blocks[block - 1], blocks[2 * block - 1], blocks[3 * block - 1]};
  }
}

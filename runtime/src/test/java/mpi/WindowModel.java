package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Random epochs, checked against plain arrays. Every rank draws the whole script from one seed,
 * applies all of it to its model, and makes the calls that are its own.
 */
final class WindowModel {
  /** Several batches long. */
  private static final int ZONE = 10_000;

  private record Operation(Op op, IntBinaryOperator model) {}

  private static final List<Operation> OPERATIONS =
      List.of(
          new Operation(MPI.SUM, Integer::sum),
          new Operation(MPI.PROD, (old, given) -> old * given),
          new Operation(MPI.MAX, Math::max),
          new Operation(MPI.BXOR, (old, given) -> old ^ given),
          new Operation(MPI.REPLACE, (_, given) -> given),
          new Operation(MPI.NO_OP, (old, _) -> old));

  /** {@code count} items of a datatype at {@code start}, and the index of each of their ints. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Shape(Datatype type, int count, int start, int[] indexes) {}

  private final Intracomm world;
  private final IntWindow window;
  private final Win win;
  private final Random random;
  private final int ranks;
  private final int[][] model;
  private final List<Runnable> checks = new ArrayList<>();

  /** A part has two zones for each origin, and a last one that all add to. */
  WindowModel(Intracomm world, IntWindow.Kind kind, long seed) {
    this.world = world;
    ranks = world.getSize();
    model = new int[ranks][(2 * ranks + 1) * ZONE];
    window = IntWindow.open(kind, model[0].length, world);
    win = window.win();
    random = new Random(seed);
  }

  /** Four rounds use each way of synchronizing once. */
  void run(int first, int rounds) {
    for (int round = first; round < first + rounds; round++) {
      int turn = round;
      switch (round % 4) {
        case 0 -> {
          win.fence(MPI.MODE_NOPRECEDE);
          forEachTarget(target -> accessFromAll(target, turn));
          win.fence(MPI.MODE_NOSUCCEED);
        }
        case 1 -> {
          win.post(world.getGroup(), 0);
          win.start(world.getGroup(), 0);
          forEachTarget(target -> accessFromAll(target, turn));
          win.complete();
          win.waitFor();
        }
        case 2 -> {
          forEachTarget(
              target -> {
                win.lock(random.nextBoolean() ? MPI.LOCK_SHARED : MPI.LOCK_EXCLUSIVE, target, 0);
                accessFromAll(target, turn);
                win.unlock(target);
              });
          world.barrier();
        }
        default -> {
          win.lockAll(0);
          forEachTarget(target -> accessFromAll(target, turn));
          win.unlockAll();
          world.barrier();
        }
      }
      checks.forEach(Runnable::run);
      checks.clear();
      assertThat(Arrays.mismatch(window.contents(), model[world.getRank()]))
          .as("the first wrong int after round " + round)
          .isEqualTo(-1);
      world.barrier();
    }
    win.free();
  }

  private void forEachTarget(IntConsumer action) {
    IntStream.range(0, ranks).forEach(action);
  }

  private void accessFromAll(int target, int round) {
    for (int origin = 0; origin < ranks; origin++) {
      boolean mine = origin == world.getRank();
      int zone = 2 * ((origin + round) % ranks) * ZONE;
      putOrGet(mine, target, zone);
      // One origin's atomic calls on the same ints take effect in their order.
      for (int i = 0; i < 3; i++) {
        Operation operation = OPERATIONS.get(random.nextInt(OPERATIONS.size()));
        boolean fetches = operation.op() == MPI.NO_OP || random.nextBoolean();
        accumulate(mine, target, zone + ZONE, operation, fetches);
      }
      compareAndSwap(mine, target, zone + ZONE + random.nextInt(4));
      accumulate(mine, target, 2 * ranks * ZONE, OPERATIONS.getFirst(), false);
    }
  }

  private void putOrGet(boolean mine, int target, int zone) {
    int length = length();
    Shape here = shape(length);
    Shape there = shape(length);
    long at = window.at(target, zone + there.start());
    int[] values = values(here);
    IntBuffer buffer = buffer(values);
    boolean puts = random.nextBoolean();
    for (int i = 0; i < length; i++) {
      if (puts) {
        model[target][zone + there.indexes()[i]] = values[here.indexes()[i]];
      } else {
        values[here.indexes()[i]] = model[target][zone + there.indexes()[i]];
      }
    }
    if (mine && puts) {
      win.put(
          from(buffer, here), here.count(), here.type(), target, at, there.count(), there.type());
    } else if (mine) {
      win.get(
          from(buffer, here), here.count(), here.type(), target, at, there.count(), there.type());
      expect(buffer, values);
    }
  }

  private void accumulate(
      boolean mine, int target, int zone, Operation operation, boolean fetches) {
    int length = length();
    Shape here = shape(length);
    Shape back = shape(length);
    Shape there = shape(length);
    int[] values = values(here);
    int[] fetched = values(back);
    IntBuffer origin = from(buffer(values), here);
    IntBuffer result = buffer(fetched);
    for (int i = 0; i < length; i++) {
      int index = zone + there.indexes()[i];
      fetched[back.indexes()[i]] = model[target][index];
      model[target][index] =
          operation.model().applyAsInt(model[target][index], values[here.indexes()[i]]);
    }
    long at = window.at(target, zone + there.start());
    if (mine && fetches) {
      win.getAccumulate(
          origin,
          here.count(),
          here.type(),
          from(result, back),
          back.count(),
          back.type(),
          target,
          at,
          there.count(),
          there.type(),
          operation.op());
      expect(result, fetched);
    } else if (mine) {
      win.accumulate(
          origin,
          here.count(),
          here.type(),
          target,
          at,
          there.count(),
          there.type(),
          operation.op());
    }
  }

  private void compareAndSwap(boolean mine, int target, int index) {
    int old = model[target][index];
    int[] guess = {random.nextBoolean() ? old : ~old};
    int[] next = {random.nextInt()};
    model[target][index] = guess[0] == old ? next[0] : old;
    if (mine) {
      win.compareAndSwap(next, guess, guess, MPI.INT, target, window.at(target, index));
      expect(IntBuffer.wrap(guess), new int[] {old});
    }
  }

  private void expect(IntBuffer buffer, int[] values) {
    checks.add(
        () ->
            assertThat(buffer.mismatch(IntBuffer.wrap(values)))
                .as("the first wrong fetched int")
                .isEqualTo(-1));
  }

  private int length() {
    return switch (random.nextInt(12)) {
      case 0 -> 4_100 + random.nextInt(800);
      case 1, 2, 3 -> 1;
      default -> random.nextInt(40);
    };
  }

  private Shape shape(int length) {
    int start = random.nextInt(4);
    int block = length % 2 == 0 ? 2 : 1;
    int blocks = length / block;
    return switch (length == 0 ? 0 : random.nextInt(5)) {
      case 0 -> shape(MPI.INT, length, start, IntStream.range(0, length));
      case 1 ->
          shape(
              Datatype.createVector(blocks, block, block + 1, MPI.INT),
              1,
              start,
              IntStream.range(0, length).map(i -> i + i / block));
      case 2 ->
          shape(
              Datatype.createResized(MPI.INT, 0, 8),
              length,
              start,
              IntStream.range(0, length).map(i -> 2 * i));
      case 3 ->
          shape(
              Datatype.createIndexedBlock(length, new int[] {3}, MPI.INT),
              1,
              start,
              IntStream.range(3, 3 + length));
      default -> {
        int[] shuffled = IntStream.range(0, length).toArray();
        for (int i = 1; i < length; i++) {
          int other = random.nextInt(i + 1);
          shuffled[i] = shuffled[other];
          shuffled[other] = i;
        }
        yield shape(
            Datatype.createIndexedBlock(1, shuffled, MPI.INT), 1, start, Arrays.stream(shuffled));
      }
    };
  }

  private static Shape shape(Datatype type, int count, int start, IntStream indexes) {
    type.commit();
    return new Shape(type, count, start, indexes.map(index -> start + index).toArray());
  }

  private int[] values(Shape shape) {
    return random.ints(Arrays.stream(shape.indexes()).max().orElse(3) + 2).toArray();
  }

  private IntBuffer buffer(int[] values) {
    return (random.nextBoolean()
            ? MPI.newIntBuffer(values.length)
            : IntBuffer.allocate(values.length))
        .put(0, values);
  }

  private static IntBuffer from(IntBuffer buffer, Shape shape) {
    return MPI.slice(buffer, shape.start());
  }
}

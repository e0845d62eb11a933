package mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;

/** A random datatype beside its type map, written out entry by entry as the standard defines it. */
record NaiveType(Datatype type, List<Entry> entries, List<long[]> markers) {
  record Entry(long at, int bytes) {}

  long size() {
    return entries.stream().mapToLong(Entry::bytes).sum();
  }

  long trueLb() {
    return entries.stream().mapToLong(Entry::at).min().orElse(0);
  }

  long trueUb() {
    return entries.stream().mapToLong(e -> e.at() + e.bytes()).max().orElse(0);
  }

  long lb() {
    return markers.stream().mapToLong(m -> m[0]).min().orElseGet(this::trueLb);
  }

  long extent() {
    if (!markers.isEmpty()) {
      return markers.stream().mapToLong(m -> m[1]).max().orElseThrow() - lb();
    }
    int alignment = entries.stream().mapToInt(Entry::bytes).max().orElse(1);
    return Math.ceilDiv(trueUb() - trueLb(), alignment) * alignment;
  }

  /** The entries of {@code count} items, the first at {@code origin}. */
  List<Entry> items(long origin, int count) {
    return empty(type).add(this, origin, count).entries;
  }

  static NaiveType random(Random random, int depth) {
    if (depth == 0) {
      return predefined(random);
    }
    NaiveType old = random(random, depth - 1);
    int count = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(3);
    int length = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(3);
    int[] lengths = random.ints(count, 0, 4).toArray();
    int[] same = random.ints(count, length, length + 1).toArray();
    int[] places = random.ints(count, -4, 24).toArray();
    int stride = random.nextInt(-3, 9);
    int[] strided = new int[count];
    Arrays.setAll(strided, i -> i * stride);
    Datatype of = old.type;
    long extent = old.extent();
    return switch (random.nextInt(12)) {
      case 0 -> empty(Datatype.createContiguous(count, of)).add(old, 0, count);
      case 1 ->
          blocks(Datatype.createVector(count, length, stride, of), old, same, strided, extent);
      case 2 ->
          blocks(Datatype.createHVector(count, length, 4 * stride, of), old, same, strided, 4);
      case 3 -> blocks(Datatype.createIndexed(lengths, places, of), old, lengths, places, extent);
      case 4 -> blocks(Datatype.createHIndexed(lengths, places, of), old, lengths, places, 1);
      case 5 -> blocks(Datatype.createIndexedBlock(length, places, of), old, same, places, extent);
      case 6 -> blocks(Datatype.createHIndexedBlock(length, places, of), old, same, places, 1);
      case 7 -> struct(random, depth, lengths, places);
      case 8 -> resized(old, stride, random.nextInt(40));
      case 9 -> subarray(random, old);
      case 10 -> darray(random, old);
      default -> empty(of.dup()).add(old, 0, 1);
    };
  }

  private static NaiveType predefined(Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> of(MPI.BYTE, new Entry(0, 1));
      case 1 -> of(MPI.SHORT, new Entry(0, 2));
      case 2 -> of(MPI.INT, new Entry(0, 4));
      case 3 -> of(MPI.DOUBLE, new Entry(0, 8));
      case 4 -> of(MPI.SHORT_INT, new Entry(0, 2), new Entry(4, 4));
      default -> of(MPI.DOUBLE_INT, new Entry(0, 8), new Entry(8, 4));
    };
  }

  private static NaiveType of(Datatype type, Entry... entries) {
    return new NaiveType(type, List.of(entries), List.of());
  }

  private static NaiveType empty(Datatype type) {
    return new NaiveType(type, new ArrayList<>(), new ArrayList<>());
  }

  private NaiveType add(NaiveType old, long origin, int count) {
    long extent = old.extent();
    for (int i = 0; i < count; i++) {
      long at = origin + i * extent;
      old.entries.forEach(entry -> entries.add(new Entry(at + entry.at(), entry.bytes())));
      old.markers.forEach(marker -> markers.add(new long[] {at + marker[0], at + marker[1]}));
    }
    return this;
  }

  private NaiveType bounded(long lb, long extent) {
    return new NaiveType(type, entries, List.of(new long[] {lb, lb + extent}));
  }

  private static NaiveType blocks(
      Datatype type, NaiveType old, int[] lengths, int[] places, long unit) {
    NaiveType made = empty(type);
    for (int i = 0; i < lengths.length; i++) {
      made.add(old, places[i] * unit, lengths[i]);
    }
    return made;
  }

  private static NaiveType struct(Random random, int depth, int[] lengths, int[] places) {
    NaiveType[] parts = new NaiveType[lengths.length];
    Arrays.setAll(parts, i -> random(random, random.nextInt(depth)));
    Datatype[] types = Arrays.stream(parts).map(NaiveType::type).toArray(Datatype[]::new);
    NaiveType made = empty(Datatype.createStruct(lengths, places, types));
    for (int i = 0; i < parts.length; i++) {
      made.add(parts[i], places[i], lengths[i]);
    }
    return made;
  }

  private static NaiveType resized(NaiveType old, int lb, int extent) {
    return empty(Datatype.createResized(old.type, lb, extent)).add(old, 0, 1).bounded(lb, extent);
  }

  private static NaiveType subarray(Random random, NaiveType old) {
    int[] sizes = random.ints(2, 1, 5).toArray();
    int[] starts = Arrays.stream(sizes).map(random::nextInt).toArray();
    int[] counts = {
      1 + random.nextInt(sizes[0] - starts[0]), 1 + random.nextInt(sizes[1] - starts[1])
    };
    int order = random.nextBoolean() ? MPI.ORDER_C : MPI.ORDER_FORTRAN;
    return matrix(
        Datatype.createSubarray(sizes, counts, starts, order, old.type),
        old,
        sizes,
        order,
        row -> row >= starts[0] && row < starts[0] + counts[0],
        column -> column >= starts[1] && column < starts[1] + counts[1]);
  }

  private static NaiveType darray(Random random, NaiveType old) {
    int[] sizes = random.ints(2, 1, 8).toArray();
    int[] grid = random.ints(2, 1, 4).toArray();
    int rank = random.nextInt(grid[0] * grid[1]);
    int cycle = 1 + random.nextInt(3);
    int[] kinds = {
      grid[0] == 1 ? MPI.DISTRIBUTE_NONE : MPI.DISTRIBUTE_BLOCK, MPI.DISTRIBUTE_CYCLIC
    };
    int[] blocks = {MPI.DISTRIBUTE_DFLT_DARG, cycle};
    int order = random.nextBoolean() ? MPI.ORDER_C : MPI.ORDER_FORTRAN;
    return matrix(
        Datatype.createDarray(grid[0] * grid[1], rank, sizes, kinds, blocks, grid, order, old.type),
        old,
        sizes,
        order,
        row -> row / Math.ceilDiv(sizes[0], grid[0]) == rank / grid[1],
        column -> column / cycle % grid[1] == rank % grid[1]);
  }

  private static NaiveType matrix(
      Datatype type,
      NaiveType old,
      int[] sizes,
      int order,
      IntPredicate rows,
      IntPredicate columns) {
    NaiveType made = empty(type);
    for (int cell = 0; cell < sizes[0] * sizes[1]; cell++) {
      int row = order == MPI.ORDER_C ? cell / sizes[1] : cell % sizes[0];
      int column = order == MPI.ORDER_C ? cell % sizes[1] : cell / sizes[0];
      if (rows.test(row) && columns.test(column)) {
        made.add(old, cell * old.extent(), 1);
      }
    }
    return made.bounded(0, old.extent() * sizes[0] * sizes[1]);
  }
}

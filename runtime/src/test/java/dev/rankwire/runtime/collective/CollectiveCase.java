package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.neighbour.Neighbourhood;
import dev.rankwire.runtime.collective.planner.CollectiveArguments;
import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.reduction.Reduction;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A random collective and its serial model. Ranks are numbered across the job: on an
 * intercommunicator, those below {@code split} are one group and the rest the other.
 */
final class CollectiveCase {
  private final CollectiveKind kind;
  private final int size;
  private final int split;
  private final Random random;
  private final SampleData sample;
  private final int items;
  private final int root;
  private final boolean inPlace;
  private final RankCase[] parts;

  /** A {@code split} of 0 means an intracommunicator. */
  CollectiveCase(
      CollectiveKind kind, int size, int split, SampleData sample, int items, Random random) {
    this.kind = kind;
    this.size = size;
    this.split = split;
    this.sample = sample;
    this.items = items;
    this.random = random;
    root = random.nextInt(size);
    inPlace = split == 0 && random.nextInt(3) == 0;
    parts = new RankCase[size];
    for (int rank = 0; rank < size; rank++) {
      String name =
          "rank %d of %d in %s of %d, %s, root %d, in place %b"
              .formatted(rank, size, kind, items, sample.reduction(), root, inPlace);
      parts[rank] = new RankCase(name, sample.element(), random);
    }
    switch (kind) {
      case BARRIER -> Arrays.stream(parts).forEach(part -> part.calls(Collectives::barrier));
      case BROADCAST -> broadcast();
      case REDUCE, ALLREDUCE, SCAN, EXSCAN -> reductions();
      case REDUCE_SCATTER -> reduceScatter();
      case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> gathers();
      case SCATTER, SCATTERV -> scatter();
      case ALLTOALL, ALLTOALLV -> alltoall();
      case NEIGHBOUR_EXCHANGE -> neighbours();
    }
  }

  /** Mostly short, sometimes empty, and now and then beyond a transport's eager limit. */
  static CollectiveCase any(CollectiveKind kind, int size, int split, Random random) {
    SampleData sample = SampleData.any(random);
    int longest = sample.reduction().isExactSum() ? 1500 : 80_000 / sample.unit();
    int items =
        switch (random.nextInt(10)) {
          case 0 -> 0;
          case 1 ->
              random.nextInt(
                  kind.compareTo(CollectiveKind.REDUCE_SCATTER) < 0 ? longest : longest / size);
          case 2, 3, 4 -> random.nextInt(1, 4);
          default -> random.nextInt(1, 60);
        };
    return new CollectiveCase(kind, size, split, sample, items, random);
  }

  RankCase part(int rank) {
    return parts[rank];
  }

  private void broadcast() {
    byte[] message = data(items);
    for (int rank = 0; rank < size; rank++) {
      RankCase part = parts[rank];
      Region buffer =
          rank == root ? part.input(message) : isPeerOfRoot(rank) ? part.output(message) : null;
      int rootArgument = rootArgument(rank);
      part.calls(c -> c.broadcast(buffer, rootArgument));
    }
  }

  private void reductions() {
    List<byte[]> operands = each(size, rank -> data(items));
    Reduction reduction = sample.reduction();
    for (int rank = 0; rank < size; rank++) {
      RankCase part = parts[rank];
      byte[] own = operands.get(rank);
      byte[] before = inPlace ? own : data(items);
      byte[] result =
          switch (kind) {
            case SCAN -> reduce(operands.subList(0, rank + 1));
            case EXSCAN -> rank == 0 ? before : reduce(operands.subList(0, rank));
            default ->
                kind == CollectiveKind.REDUCE && rank != root
                    ? null
                    : reduce(ofPeers(rank, operands));
          };
      Region receive = result == null ? null : part.buffer(before, result);
      boolean sends = kind != CollectiveKind.REDUCE || isPeerOfRoot(rank);
      Region send = !sends || (inPlace && receive != null) ? null : part.input(own);
      int rootArgument = rootArgument(rank);
      part.calls(
          c ->
              switch (kind) {
                case REDUCE -> c.reduce(send, receive, reduction, rootArgument);
                case SCAN -> c.scan(send, receive, reduction);
                case EXSCAN -> c.exscan(send, receive, reduction);
                default -> c.allreduce(send, receive, reduction);
              });
    }
  }

  private void reduceScatter() {
    boolean even = random.nextBoolean();
    int total = split == 0 ? items * size : (items + 8) / 9 * split * (size - split);
    List<byte[]> operands = each(size, rank -> data(total));
    for (int first = 0; first < size; first += groupSize(first)) {
      int members = groupSize(first);
      int[] cuts = random.ints(members + 1L, 0, total + 1).sorted().toArray();
      for (int i = 0; i <= members; i++) {
        cuts[i] = (even || i == 0 || i == members ? total / members * i : cuts[i]) * sample.unit();
      }
      long[] sizes = IntStream.range(0, members).mapToLong(i -> cuts[i + 1] - cuts[i]).toArray();
      byte[] result = reduce(ofPeers(first, operands));
      for (int i = 0; i < members; i++) {
        RankCase part = parts[first + i];
        byte[] own = operands.get(first + i);
        byte[] share = Arrays.copyOfRange(result, cuts[i], cuts[i + 1]);
        Region send = inPlace ? null : part.input(own);
        Region receive = inPlace ? part.buffer(own, overlay(own, share, 0)) : part.output(share);
        part.calls(
            c ->
                even
                    ? c.reduceScatterBlock(send, receive, sample.reduction())
                    : c.reduceScatter(send, receive, sizes, sample.reduction()));
      }
    }
  }

  private void gathers() {
    List<byte[]> blocks = each(size, rank -> block());
    for (int rank = 0; rank < size; rank++) {
      RankCase part = parts[rank];
      boolean receives = rank == root || !kind.hasRoot();
      boolean sends = (!kind.hasRoot() || isPeerOfRoot(rank)) && !(inPlace && receives);
      Region send = sends ? part.input(blocks.get(rank)) : null;
      List<byte[]> after = ofPeers(rank, blocks);
      int kept = inPlace ? rank : -1;
      List<byte[]> before = each(after.size(), i -> i == kept ? after.get(i) : blank(after.get(i)));
      Region whole = receives && !isIrregular() ? part.buffer(join(before), join(after)) : null;
      Region[] pieces = receives && isIrregular() ? buffers(part, before, after) : null;
      int rootArgument = rootArgument(rank);
      part.calls(
          c ->
              switch (kind) {
                case GATHER -> c.gather(send, whole, rootArgument);
                case GATHERV -> c.gatherv(send, pieces, rootArgument);
                case ALLGATHER -> c.allgather(send, whole);
                default -> c.allgatherv(send, pieces);
              });
    }
  }

  private void scatter() {
    List<byte[]> blocks = each(size, rank -> block());
    List<byte[]> scattered = ofPeers(root, blocks);
    for (int rank = 0; rank < size; rank++) {
      RankCase part = parts[rank];
      boolean receives = isPeerOfRoot(rank) && !(inPlace && rank == root);
      Region receive = receives ? part.output(blocks.get(rank)) : null;
      int rootArgument = rootArgument(rank);
      if (isIrregular()) {
        Region[] send = rank == root ? buffers(part, scattered, scattered) : null;
        part.calls(c -> c.scatterv(send, receive, rootArgument));
      } else {
        Region send = rank == root ? part.input(join(scattered)) : null;
        part.calls(c -> c.scatter(send, receive, rootArgument));
      }
    }
  }

  private void alltoall() {
    byte[][][] blocks = new byte[size][size][];
    for (int from = 0; from < size; from++) {
      for (int to = 0; to < size; to++) {
        boolean mirrors = inPlace && to < from;
        blocks[from][to] = mirrors ? data(blocks[to][from].length / sample.unit()) : block();
      }
    }
    for (int rank = 0; rank < size; rank++) {
      int me = rank;
      RankCase part = parts[rank];
      List<byte[]> leaving = ofPeers(rank, Arrays.asList(blocks[rank]));
      List<byte[]> arriving = ofPeers(rank, each(size, from -> blocks[from][me]));
      List<byte[]> before =
          inPlace ? leaving : arriving.stream().map(CollectiveCase::blank).toList();
      if (isIrregular()) {
        Region[] send = inPlace ? null : buffers(part, leaving, leaving);
        Region[] receive = buffers(part, before, arriving);
        part.calls(c -> c.alltoallv(send, receive));
      } else {
        Region send = inPlace ? null : part.input(join(leaving));
        Region receive = part.buffer(join(before), join(arriving));
        part.calls(c -> c.alltoall(send, receive));
      }
    }
  }

  /** A line or a ring of all ranks as the first dimension, and a ring of one as the second. */
  private void neighbours() {
    boolean periodic = random.nextBoolean();
    List<List<byte[]>> blocks = each(size, rank -> each(4, side -> block()));
    for (int rank = 0; rank < size; rank++) {
      int below = periodic ? (rank + size - 1) % size : rank - 1;
      int above = periodic || rank + 1 < size ? (rank + 1) % size : -2;
      int[] ranks = {below, above, rank, rank};
      List<byte[]> arriving =
          each(4, side -> ranks[side] < 0 ? blank(block()) : blocks.get(ranks[side]).get(side ^ 1));
      RankCase part = parts[rank];
      Region[] send = buffers(part, blocks.get(rank), blocks.get(rank));
      Region[] receive =
          buffers(part, arriving.stream().map(CollectiveCase::blank).toList(), arriving);
      part.calls(c -> c.neighbourExchange(new Neighbourhood(ranks, ranks, true), send, receive));
    }
  }

  private boolean isIrregular() {
    return kind.name().endsWith("V") || kind == CollectiveKind.NEIGHBOUR_EXCHANGE;
  }

  private int groupSize(int rank) {
    return rank < split ? split : size - split;
  }

  /** Whether a rank is among those that the root serves or hears from. */
  private boolean isPeerOfRoot(int rank) {
    return split == 0 || (rank < split) != (root < split);
  }

  private int rootArgument(int rank) {
    if (isPeerOfRoot(rank)) {
      return root < split ? root : root - split;
    }
    return rank == root ? CollectiveArguments.ROOT : CollectiveArguments.NO_ROOT;
  }

  private List<byte[]> ofPeers(int rank, List<byte[]> ofAll) {
    return split == 0 || rank < split ? ofAll.subList(split, size) : ofAll.subList(0, split);
  }

  private byte[] reduce(List<byte[]> operands) {
    return sample.serial().apply(operands);
  }

  private byte[] block() {
    return data(isIrregular() ? random.nextInt(items + 1) : items);
  }

  private byte[] data(int count) {
    return sample.generator().apply(random, count);
  }

  private static Region[] buffers(RankCase part, List<byte[]> before, List<byte[]> after) {
    return each(after.size(), i -> part.buffer(before.get(i), after.get(i))).toArray(Region[]::new);
  }

  private static <T> List<T> each(int count, IntFunction<T> item) {
    return IntStream.range(0, count).mapToObj(item).toList();
  }

  private static byte[] blank(byte[] like) {
    return new byte[like.length];
  }

  private static byte[] overlay(byte[] base, byte[] patch, int at) {
    byte[] result = base.clone();
    System.arraycopy(patch, 0, result, at, patch.length);
    return result;
  }

  private static byte[] join(List<byte[]> blocks) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    blocks.forEach(joined::writeBytes);
    return joined.toByteArray();
  }
}

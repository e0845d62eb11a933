package dev.rankwire.examples;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;

/**
 * Sorts keys that are spread over the ranks. A sample of them decides which range of values each
 * rank gets, and one all-to-all takes every key there.
 */
public final class SampleSort {
  private static final long KEYS = 1_000_000;
  private static final int SAMPLES_PER_RANK = 64;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int size = world.getSize();

  private SampleSort() {}

  public static void main(String[] args) {
    MPI.Init(args);
    boolean sorted = new SampleSort().sortAndCheck();
    MPI.Finalize();
    System.exit(sorted ? 0 : 1);
  }

  private boolean sortAndCheck() {
    // A key depends on its index alone, so every number of ranks sorts the same keys.
    long[] keys =
        LongStream.range(KEYS * rank / size, KEYS * (rank + 1) / size)
            .map(index -> new SplittableRandom(index).nextLong(1_000_000_000))
            .toArray();
    long checksum = total(Arrays.stream(keys).sum());

    long[] share = sort(keys);

    boolean ordered = isOrdered(share);
    boolean complete = total(share.length) == KEYS && total(Arrays.stream(share).sum()) == checksum;
    long median = keyAt(share, KEYS / 2);
    if (rank == 0) {
      String outcome = ordered && complete ? "sorted " : "FAILED to sort ";
      System.out.println(outcome + KEYS + " keys; the median is " + median);
    }
    return ordered && complete;
  }

  /** Returns this rank's share: in order, and with no key below any of a lower rank. */
  private long[] sort(long[] keys) {
    Arrays.sort(keys);
    long[] splitters = splitters(keys);
    int[] sendCounts = new int[size];
    int owner = 0;
    for (long key : keys) {
      while (owner < splitters.length && key >= splitters[owner]) {
        owner++;
      }
      sendCounts[owner]++;
    }
    int[] receiveCounts = new int[size];
    world.allToAll(sendCounts, 1, MPI.INT, receiveCounts, 1, MPI.INT);

    long[] share = new long[Arrays.stream(receiveCounts).sum()];
    world.allToAllv(
        keys,
        sendCounts,
        offsets(sendCounts),
        MPI.LONG,
        share,
        receiveCounts,
        offsets(receiveCounts),
        MPI.LONG);
    Arrays.sort(share);
    return share;
  }

  /** The smallest key that each rank after the first is to get. */
  private long[] splitters(long[] sortedKeys) {
    long[] mine = new long[SAMPLES_PER_RANK];
    Arrays.setAll(mine, i -> sortedKeys[i * sortedKeys.length / SAMPLES_PER_RANK]);
    long[] samples = new long[size * SAMPLES_PER_RANK];
    world.allGather(mine, SAMPLES_PER_RANK, MPI.LONG, samples, SAMPLES_PER_RANK, MPI.LONG);
    Arrays.sort(samples);
    long[] splitters = new long[size - 1];
    Arrays.setAll(splitters, i -> samples[(i + 1) * SAMPLES_PER_RANK]);
    return splitters;
  }

  private boolean isOrdered(long[] share) {
    long previous = ofLowerRanks(share.length == 0 ? 0 : share[share.length - 1], MPI.MAX);
    long inversions = 0;
    for (long key : share) {
      inversions += key < previous ? 1 : 0;
      previous = key;
    }
    return total(inversions) == 0;
  }

  private long keyAt(long[] share, long position) {
    long index = position - ofLowerRanks(share.length, MPI.SUM);
    return total(index >= 0 && index < share.length ? share[(int) index] : 0);
  }

  private long ofLowerRanks(long value, Op operation) {
    long[] result = {0};
    world.exScan(new long[] {value}, result, 1, MPI.LONG, operation);
    return rank == 0 ? 0 : result[0];
  }

  private long total(long value) {
    long[] sum = {value};
    world.allReduce(sum, 1, MPI.LONG, MPI.SUM);
    return sum[0];
  }

  private static int[] offsets(int[] counts) {
    int[] offsets = new int[counts.length];
    for (int i = 1; i < counts.length; i++) {
      offsets[i] = offsets[i - 1] + counts[i - 1];
    }
    return offsets;
  }
}

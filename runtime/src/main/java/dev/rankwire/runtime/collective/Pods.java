package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.messaging.Communicator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a communicator's ranks fall into pods, which may differ in size and interleave. Pods are
 * numbered by their lowest rank. "Pod order" lists the ranks pod by pod, each pod's in rising
 * order.
 */
final class Pods {
  private final int[] podOf;
  private final int[] order;

  /** Where each pod starts in pod order, and then the number of ranks. */
  private final int[] starts;

  private final int[] positionOf;
  private final int mine;
  private final Team neighbours;
  private final Team leaders;
  private final Team lasts;
  private final boolean runs;
  private int podLedByRoot;

  private Pods(Communicator communicator, int[] podOf, int count) {
    this.podOf = podOf;
    starts = new int[count + 1];
    for (int pod : podOf) {
      starts[pod + 1]++;
    }
    for (int pod = 0; pod < count; pod++) {
      starts[pod + 1] += starts[pod];
    }
    order = new int[podOf.length];
    positionOf = new int[podOf.length];
    int[] next = starts.clone();
    boolean inRankOrder = true;
    for (int rank = 0; rank < podOf.length; rank++) {
      positionOf[rank] = next[podOf[rank]]++;
      order[positionOf[rank]] = rank;
      inRankOrder &= positionOf[rank] == rank;
    }
    runs = inRankOrder;

    int me = communicator.rank();
    mine = podOf[me];
    int[] ranksHere = Arrays.copyOfRange(order, starts[mine], starts[mine + 1]);
    neighbours = new Team(communicator, ranksHere, positionOf[me] - starts[mine], null);
    leaders = new Team(communicator, new int[count], Team.OUTSIDE, null);
    lasts = new Team(communicator, new int[count], Team.OUTSIDE, null);
    for (int pod = 0; pod < count; pod++) {
      leaders.replace(pod, order[starts[pod]]);
      lasts.replace(pod, order[starts[pod + 1] - 1]);
    }
  }

  /** Null if one level is all there is: a single pod, or a pod for each rank. */
  static @Nullable Pods of(Communicator communicator) {
    Map<Integer, Integer> numbers = new HashMap<>();
    int[] podOf = new int[communicator.size()];
    for (int rank = 0; rank < podOf.length; rank++) {
      Integer known = numbers.putIfAbsent(communicator.podOf(rank), numbers.size());
      podOf[rank] = known == null ? numbers.size() - 1 : known;
    }
    int count = numbers.size();
    return count == 1 || count == podOf.length ? null : new Pods(communicator, podOf, count);
  }

  int count() {
    return starts.length - 1;
  }

  /** This rank's pod. */
  int mine() {
    return mine;
  }

  int podOf(int rank) {
    return podOf[rank];
  }

  int size(int pod) {
    return starts[pod + 1] - starts[pod];
  }

  /** Where a pod starts in pod order. */
  int start(int pod) {
    return starts[pod];
  }

  /** The rank at a position of pod order. */
  int rankAt(int position) {
    return order[position];
  }

  /** Whether each pod is a run of consecutive ranks, so that pod order is rank order. */
  boolean areRuns() {
    return runs;
  }

  /** The ranks of this rank's pod. */
  Team neighbours() {
    return neighbours;
  }

  /** The highest rank of each pod. */
  Team lasts() {
    return lasts;
  }

  /** The lowest rank of each pod. */
  Team leaders() {
    return leaders(0);
  }

  /** One rank of each pod: the root in its own, the lowest elsewhere. Valid until the next call. */
  Team leaders(int root) {
    leaders.replace(podLedByRoot, order[starts[podLedByRoot]]);
    podLedByRoot = podOf[root];
    leaders.replace(podLedByRoot, root);
    return leaders;
  }

  /** Which of the {@link #neighbours} is among {@link #leaders(int)}. */
  int leaderHere(int root) {
    return podOf[root] == mine ? positionOf[root] - starts[mine] : 0;
  }

  /**
   * Cuts a vector in pod order, with {@code blockBytes} for each rank, into a block for each pod.
   */
  Blocks blocks(Plan plan, long vector, long blockBytes) {
    Blocks blocks = plan.blocks();
    for (int pod = 0; pod < count(); pod++) {
      blocks.add(vector + start(pod) * blockBytes, size(pod) * blockBytes);
    }
    return blocks;
  }
}

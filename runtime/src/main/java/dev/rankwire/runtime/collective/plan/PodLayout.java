package dev.rankwire.runtime.collective.plan;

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
public final class PodLayout {
  private final int[] podOf;
  private final int[] order;

  /** Where each pod starts in pod order, and then the number of ranks. */
  private final int[] starts;

  private final int[] positionOf;
  private final int myPod;
  private final Team localTeam;
  private final Team leaders;
  private final Team lastRanks;
  private final boolean contiguous;
  private int podLedByRoot;

  private PodLayout(Communicator communicator, int[] podOf, int count) {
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
    contiguous = inRankOrder;

    int me = communicator.rank();
    myPod = podOf[me];
    int[] localRanks = Arrays.copyOfRange(order, starts[myPod], starts[myPod + 1]);
    localTeam = new Team(communicator, localRanks, positionOf[me] - starts[myPod], null);
    leaders = new Team(communicator, new int[count], Team.OUTSIDE, null);
    lastRanks = new Team(communicator, new int[count], Team.OUTSIDE, null);
    for (int pod = 0; pod < count; pod++) {
      leaders.replace(pod, order[starts[pod]]);
      lastRanks.replace(pod, order[starts[pod + 1] - 1]);
    }
  }

  /** Null if one level is all there is: a single pod, or a pod for each rank. */
  static @Nullable PodLayout of(Communicator communicator) {
    Map<Integer, Integer> numbers = new HashMap<>();
    int[] podOf = new int[communicator.size()];
    for (int rank = 0; rank < podOf.length; rank++) {
      Integer known = numbers.putIfAbsent(communicator.podOf(rank), numbers.size());
      podOf[rank] = known == null ? numbers.size() - 1 : known;
    }
    int count = numbers.size();
    return count == 1 || count == podOf.length ? null : new PodLayout(communicator, podOf, count);
  }

  public int count() {
    return starts.length - 1;
  }

  /** This rank's pod. */
  public int myPod() {
    return myPod;
  }

  public int podOf(int rank) {
    return podOf[rank];
  }

  public int size(int pod) {
    return starts[pod + 1] - starts[pod];
  }

  /** Where a pod starts in pod order. */
  public int start(int pod) {
    return starts[pod];
  }

  /** The rank at a position of pod order. */
  public int rankAt(int position) {
    return order[position];
  }

  /** Whether each pod is a run of consecutive ranks, so that pod order is rank order. */
  public boolean isContiguous() {
    return contiguous;
  }

  /** The ranks of this rank's pod. */
  public Team localTeam() {
    return localTeam;
  }

  /** The highest rank of each pod. */
  public Team lastRanks() {
    return lastRanks;
  }

  /** The lowest rank of each pod. */
  public Team leaders() {
    return leaders(0);
  }

  /** One rank of each pod: the root in its own, the lowest elsewhere. Valid until the next call. */
  public Team leaders(int root) {
    leaders.replace(podLedByRoot, order[starts[podLedByRoot]]);
    podLedByRoot = podOf[root];
    leaders.replace(podLedByRoot, root);
    return leaders;
  }

  /** The member of {@link #localTeam} that is among {@link #leaders(int)}. */
  public int localLeader(int root) {
    return podOf[root] == myPod ? positionOf[root] - starts[myPod] : 0;
  }

  /**
   * Cuts a vector in pod order, with {@code blockBytes} for each rank, into a block for each pod.
   */
  public Blocks blocks(Plan plan, long vector, long blockBytes) {
    Blocks blocks = plan.blocks();
    for (int pod = 0; pod < count(); pod++) {
      blocks.add(vector + start(pod) * blockBytes, size(pod) * blockBytes);
    }
    return blocks;
  }
}

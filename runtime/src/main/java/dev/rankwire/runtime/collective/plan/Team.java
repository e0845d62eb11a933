package dev.rankwire.runtime.collective.plan;

import dev.rankwire.runtime.messaging.Communicator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that run one algorithm together, numbered from 0: a communicator's, or some of them.
 */
public final class Team {
  /** The number of a rank that is not a member. */
  public static final int OUTSIDE = -1;

  private final Communicator communicator;
  private final int[] ranks;
  private final @Nullable PodLayout pods;
  private int me;

  Team(Communicator communicator, int[] ranks, int me, @Nullable PodLayout pods) {
    this.communicator = communicator;
    this.ranks = ranks;
    this.me = me;
    this.pods = pods;
  }

  /** The ranks of an intracommunicator. */
  public static Team of(Communicator communicator) {
    int[] ranks = firstNumbers(communicator.size());
    return new Team(communicator, ranks, communicator.rank(), PodLayout.of(communicator));
  }

  /** The other group of an intercommunicator. */
  public static Team remote(Communicator communicator) {
    return new Team(communicator, firstNumbers(communicator.size()), OUTSIDE, null);
  }

  public Communicator communicator() {
    return communicator;
  }

  public int size() {
    return ranks.length;
  }

  public int me() {
    return me;
  }

  /**
   * The member that is {@code distance} after this rank, around the ring, for |distance| ≤ size.
   */
  public int after(int distance) {
    int member = me + distance;
    return member < 0 ? member + size() : member >= size() ? member - size() : member;
  }

  /** A member's rank in the communicator. */
  public int rankOf(int member) {
    return ranks[member];
  }

  /** Whether there are several pods, one of them with several members. */
  public boolean spansPods() {
    return pods != null;
  }

  public PodLayout pods() {
    return Objects.requireNonNull(pods);
  }

  /** The members of a whole communicator's team that share this rank's pod, if any but itself. */
  public @Nullable Team inPod() {
    if (pods != null) {
      return pods.localTeam().size() > 1 ? pods.localTeam() : null;
    }
    return size() > 1 && communicator.podOf(0) == communicator.podOf(1) ? this : null;
  }

  /** Gives a member's place to another rank. */
  void replace(int member, int rank) {
    ranks[member] = rank;
    if (rank == communicator.rank()) {
      me = member;
    } else if (me == member) {
      me = OUTSIDE;
    }
  }

  private static int[] firstNumbers(int count) {
    int[] numbers = new int[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = i;
    }
    return numbers;
  }
}

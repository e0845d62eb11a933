package dev.rankwire.pmi.protocol;

/**
 * How many pods a job has, and how many ranks run in each. Ranks are numbered pod by pod.
 *
 * @param size the number of ranks, which under {@code mpiexec} may leave the last pod short
 */
public record JobShape(int pods, int ranksPerPod, int size) {
  public JobShape {
    if (pods < 1 || ranksPerPod < 1 || Math.ceilDiv(size, ranksPerPod) != pods) {
      throw new IllegalArgumentException(
          "a job cannot have " + pods + " pods of " + ranksPerPod + " ranks");
    }
  }

  /** Every pod is full. */
  public JobShape(int pods, int ranksPerPod) {
    this(pods, ranksPerPod, (long) pods * ranksPerPod > Integer.MAX_VALUE ? 0 : pods * ranksPerPod);
  }

  public int ranksIn(int pod) {
    return Math.min(ranksPerPod, size - firstRankOf(pod));
  }

  public int podOf(int rank) {
    return rank / ranksPerPod;
  }

  public int firstRankOf(int pod) {
    return pod * ranksPerPod;
  }
}

package dev.rankwire.pmi.protocol;

/** How many pods a job has, and how many ranks run in each. Ranks are numbered pod by pod. */
public record JobShape(int pods, int ranksPerPod) {
  public JobShape {
    if (pods < 1 || ranksPerPod < 1 || (long) pods * ranksPerPod > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a job cannot have " + pods + " pods of " + ranksPerPod + " ranks");
    }
  }

  public int size() {
    return pods * ranksPerPod;
  }

  public int podOf(int rank) {
    return rank / ranksPerPod;
  }

  public int firstRankOf(int pod) {
    return pod * ranksPerPod;
  }
}

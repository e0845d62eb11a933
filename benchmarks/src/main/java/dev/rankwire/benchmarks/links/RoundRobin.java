package dev.rankwire.benchmarks.links;

/** Pairs every rank with every other once, and with at most one in each round. */
record RoundRobin(int size) {
  int rounds() {
    return size % 2 == 1 ? size : size - 1;
  }

  /** The rank itself if it sits the round out. */
  int partner(int rank, int round) {
    int circle = rounds();
    if (rank == circle) {
      return (int) ((long) round * ((circle + 1) / 2) % circle);
    }
    int other = Math.floorMod(round - rank, circle);
    return other == rank && circle < size ? circle : other;
  }
}

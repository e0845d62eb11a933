package dev.rankwire.agent.rank;

/**
 * A rank's place in its process group, as its environment tells it.
 *
 * @param others how many ranks of other groups run in the pod
 */
public record RankIdentity(
    int rank, int size, int localRank, int localSize, int others, boolean spawned) {}

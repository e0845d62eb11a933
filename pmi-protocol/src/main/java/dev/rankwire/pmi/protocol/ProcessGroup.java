package dev.rankwire.pmi.protocol;

import java.util.List;

/**
 * A spawned group, as pod 0 has placed it.
 *
 * @param number 1 for an attempt's first
 * @param firstRank the number that its rank 0 has in failures and logs, where the ranks of all
 *     groups are counted on from the job's own
 * @param pods the pod of each of its ranks
 */
public record ProcessGroup(int number, int firstRank, List<Integer> pods, SpawnRequest request) {
  /** The index of the program that a rank runs, which MPI calls its application number. */
  public int programOf(int rank) {
    int program = 0;
    for (int left = rank; left >= request.programs().get(program).ranks(); program++) {
      left -= request.programs().get(program).ranks();
    }
    return program;
  }

  /** How a message names one of its ranks. */
  public String nameOf(int rank) {
    return "rank " + rank + " of spawned group " + number;
  }
}

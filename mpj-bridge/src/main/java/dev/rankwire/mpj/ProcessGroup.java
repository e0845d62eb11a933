package dev.rankwire.mpj;

import java.util.Arrays;
import mpi.Group;
import mpi.MPI;

/** An ordered set of ranks. */
public final class ProcessGroup {
  public static final ProcessGroup EMPTY = new ProcessGroup(MPI.GROUP_EMPTY);

  private final Group group;

  ProcessGroup(Group group) {
    this.group = group;
  }

  public int size() {
    return group.getSize();
  }

  public int rank() {
    return Numbers.orUndefined(group.getRank());
  }

  public int[] translate(int[] ranks, ProcessGroup other) {
    return Arrays.stream(Group.translateRanks(live(), ranks, other.group))
        .map(Numbers::orUndefined)
        .toArray();
  }

  public int compare(ProcessGroup other) {
    return Numbers.comparisonFrom(Group.compare(group, other.group));
  }

  public ProcessGroup union(ProcessGroup other) {
    return new ProcessGroup(Group.union(group, other.group));
  }

  public ProcessGroup intersection(ProcessGroup other) {
    return new ProcessGroup(Group.intersection(group, other.group));
  }

  public ProcessGroup difference(ProcessGroup other) {
    return new ProcessGroup(Group.difference(group, other.group));
  }

  public ProcessGroup include(int[] ranks) {
    return new ProcessGroup(live().incl(ranks));
  }

  public ProcessGroup exclude(int[] ranks) {
    return new ProcessGroup(live().excl(ranks));
  }

  public ProcessGroup includeRanges(int[][] ranges) {
    return new ProcessGroup(live().rangeIncl(ranges));
  }

  public ProcessGroup excludeRanges(int[][] ranges) {
    return new ProcessGroup(live().rangeExcl(ranges));
  }

  /** Only while MPI runs does an error become the program's exception. */
  Group live() {
    World.checkRunning();
    return group;
  }
}

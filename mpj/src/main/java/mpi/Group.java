package mpi;

import dev.rankwire.mpj.Errors;
import dev.rankwire.mpj.ProcessGroup;

/** An ordered set of ranks. */
public class Group implements Freeable {
  public static final int EMPTY = 3;

  private final ProcessGroup members;

  Group(ProcessGroup members) {
    this.members = members;
  }

  static ProcessGroup of(Group group) {
    return Errors.given(group, "the group").members;
  }

  /** Programs compare the result with {@link MPI#GROUP_EMPTY}. */
  private static Group wrap(ProcessGroup members) {
    return members.size() == 0 ? MPI.GROUP_EMPTY : new Group(members);
  }

  @Override
  public void free() {}

  public int Size() throws MPIException {
    return members.size();
  }

  /** This rank's place in it, or {@link MPI#UNDEFINED}. */
  public int Rank() throws MPIException {
    return members.rank();
  }

  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2)
      throws MPIException {
    return of(group1).translate(ranks1, of(group2));
  }

  public static int Compare(Group group1, Group group2) throws MPIException {
    return of(group1).compare(of(group2));
  }

  public static Group Union(Group group1, Group group2) throws MPIException {
    return wrap(of(group1).union(of(group2)));
  }

  public static Group Intersection(Group group1, Group group2) throws MPIException {
    return wrap(of(group1).intersection(of(group2)));
  }

  public static Group Difference(Group group1, Group group2) throws MPIException {
    return wrap(of(group1).difference(of(group2)));
  }

  public Group Incl(int[] ranks) throws MPIException {
    return wrap(members.include(ranks));
  }

  public Group Excl(int[] ranks) throws MPIException {
    return wrap(members.exclude(ranks));
  }

  public Group Range_incl(int[][] ranges) throws MPIException {
    return wrap(members.includeRanges(ranges));
  }

  public Group Range_excl(int[][] ranges) throws MPIException {
    return wrap(members.excludeRanges(ranges));
  }
}

package mpi;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. Every operation on groups is local. */
public final class Group implements Freeable {
  /** The members as the messaging layer numbers them, in order of rank. Null once freed. */
  private int @Nullable [] peers;

  /** The caller in the same numbering, or -1 in {@link MPI#GROUP_EMPTY}, which all share. */
  private final int self;

  /** Whose communicators are made from it. Null in {@link MPI#GROUP_EMPTY}. */
  final @Nullable Session session;

  /** A program names the same group in every epoch of a window, and a look-up visits all ranks. */
  private @Nullable Translation lastTranslation;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Translation(Comm comm, int[] ranks) {}

  Group(int[] peers, int self, @Nullable Session session) {
    this.session = session;
    this.peers = peers;
    this.self = self;
  }

  /** The number of members. */
  public int getSize() throws MPIException {
    return members(this).length;
  }

  /** The caller's rank in the group, or {@link MPI#UNDEFINED} if it is no member. */
  public int getRank() throws MPIException {
    return ranksIn(members(this), new int[] {self})[0];
  }

  @Override
  public void free() throws MPIException {
    int[] _ = members(this);
    if (this != MPI.GROUP_EMPTY) {
      peers = null;
    }
  }

  /** True once freed. */
  public boolean isNull() {
    return peers == null;
  }

  /** The ranks in {@code group2} of some of {@code group1}: {@link MPI#UNDEFINED} for none. */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    int[] from = members(group1);
    int[] chosen = new int[Errhandler.given(ranks1, "the array of ranks").length];
    Arrays.setAll(chosen, i -> ranks1[i] == MPI.PROC_NULL ? -1 : from[checked(ranks1[i], from)]);
    int[] found = ranksIn(members(group2), chosen);
    Arrays.setAll(found, i -> ranks1[i] == MPI.PROC_NULL ? MPI.PROC_NULL : found[i]);
    return found;
  }

  /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
  public static int compare(Group group1, Group group2) throws MPIException {
    int[] first = members(group1);
    int[] second = members(group2);
    if (Arrays.equals(first, second)) {
      return MPI.IDENT;
    }
    return setOf(first).equals(setOf(second)) ? MPI.SIMILAR : MPI.UNEQUAL;
  }

  /** The members of {@code group1}, and then those that only {@code group2} has. */
  public static Group union(Group group1, Group group2) throws MPIException {
    IntStream both =
        IntStream.concat(Arrays.stream(members(group1)), Arrays.stream(members(group2)));
    Group known = group1.self < 0 ? group2 : group1;
    return new Group(both.distinct().toArray(), known.self, known.session);
  }

  /** The members of {@code group1} that are in {@code group2}. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return filter(group1, setOf(members(group2)), true);
  }

  /** The members of {@code group1} that are not in {@code group2}. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return filter(group1, setOf(members(group2)), false);
  }

  /** The members with these distinct ranks, in that order. */
  public Group incl(int[] ranks) throws MPIException {
    int[] all = members(this);
    int[] chosen =
        Arrays.stream(Errhandler.given(ranks, "the array of ranks"))
            .map(rank -> all[checked(rank, all)])
            .toArray();
    if (setOf(chosen).cardinality() < chosen.length) {
      throw Errhandler.raise(ErrorClass.RANK, "a rank is named twice");
    }
    return new Group(chosen, self, session);
  }

  /** The members other than those with these distinct ranks. */
  public Group excl(int[] ranks) throws MPIException {
    return difference(this, incl(ranks));
  }

  /** {@link #incl} of ranges, each given as first rank, last rank and stride. */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return incl(expand(ranges));
  }

  /** {@link #excl} of ranges, each given as first rank, last rank and stride. */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return excl(expand(ranges));
  }

  private int[] expand(int[][] ranges) {
    int[] all = members(this);
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : Errhandler.given(ranges, "the array of ranges")) {
      if (range == null
          || range.length != 3
          || range[2] == 0
          || Long.signum((long) range[1] - range[0]) == -Integer.signum(range[2])) {
        throw Errhandler.raise(
            ErrorClass.ARG,
            Arrays.toString(range) + " is not a first rank, a last rank and a stride towards it");
      }
      long steps = ((long) range[1] - range[0]) / range[2];
      for (long step = 0; step <= steps; step++) {
        ranks.add(checked((int) (range[0] + step * range[2]), all));
      }
    }
    return ranks.build().toArray();
  }

  /** The members of an argument. The caller must not change them. */
  static int[] peersOf(@Nullable Group group) {
    if (group == null || group.peers == null) {
      throw new MpiFailure(ErrorClass.GROUP, "the group is null or was freed");
    }
    return group.peers;
  }

  /** As {@link Comm#ranksOf}, in an array that the caller must not change. */
  static int[] ranksIn(Comm comm, Group group) {
    Translation last = group == null || group.isNull() ? null : group.lastTranslation;
    if (last == null || last.comm() != comm) {
      last = new Translation(comm, comm.ranksOf(group));
      group.lastTranslation = last;
    }
    return last.ranks();
  }

  /** The index in {@code members} of each of {@code wanted}, or {@link MPI#UNDEFINED}. */
  static int[] ranksIn(int[] members, int[] wanted) {
    Map<Integer, Integer> rankOf = new HashMap<>();
    for (int rank = 0; rank < members.length; rank++) {
      rankOf.put(members[rank], rank);
    }
    return Arrays.stream(wanted).map(peer -> rankOf.getOrDefault(peer, MPI.UNDEFINED)).toArray();
  }

  private static int[] members(Group group) {
    try {
      return peersOf(group);
    } catch (MpiFailure e) {
      throw Errhandler.raise(e);
    }
  }

  private static Group filter(Group group, BitSet others, boolean shared) {
    IntStream kept = Arrays.stream(members(group)).filter(peer -> others.get(peer) == shared);
    return new Group(kept.toArray(), group.self, group.session);
  }

  private static BitSet setOf(int[] peers) {
    BitSet set = new BitSet();
    Arrays.stream(peers).forEach(set::set);
    return set;
  }

  private static int checked(int rank, int[] members) {
    if (rank < 0 || rank >= members.length) {
      throw Errhandler.raise(
          ErrorClass.RANK, "there is no rank " + rank + " in a group of " + members.length);
    }
    return rank;
  }
}

package dev.rankwire.runtime.collective.shared;

import java.util.Arrays;

/**
 * The orders in which shared memory combines operands. Each is that of an algorithm on messages, so
 * a result's bits do not depend on whether a call had a segment, nor on the machine's caches.
 *
 * <p>Two of them are a binary tree over consecutive <em>leaves</em>. A leaf is one member, or two
 * in the first few leaves of recursive doubling.
 */
final class ReductionOrder {
  private static final int RADIX_BITS = 3;

  /** In a tree, a member combines the results of so many runs of leaves. */
  private static final int RADIX = 1 << RADIX_BITS;

  private final int members;
  private final int me;
  private final int root;
  private final int pairs;

  /** A power of two. Leaves beyond the last member are empty. */
  private final int leaves;

  private final int[] sources;
  private final int[] merges;
  private int count;
  private int subtreeEnd;

  private ReductionOrder(int members, int me, int root, int leaves) {
    this.members = members;
    this.me = me;
    this.root = root;
    this.leaves = leaves;
    pairs = Math.max(0, members - leaves);
    subtreeEnd = me + 1;
    sources = new int[members];
    merges = new int[members];
  }

  /** That of {@code recursive-doubling} and {@code halving-doubling}. */
  static ReductionOrder doubling(int members, int me) {
    return new ReductionOrder(members, me, 0, Integer.highestOneBit(members));
  }

  /** That of {@code binomial}, which is the same for every root. */
  static ReductionOrder binomial(int members, int me, int root) {
    return new ReductionOrder(members, me, root, Integer.highestOneBit(2 * members - 1));
  }

  /** That of {@code ring}, for the part of a vector that this member owns. */
  static Role ring(int members, int me, int[] readers) {
    int[] merges = new int[members];
    Arrays.fill(merges, 1, members, 1);
    return new Role(readers, Role.around(me + 1, members, members), merges, false);
  }

  /** This member combines every member's operand. */
  Role flat(int[] readers) {
    add(0, leaves, false);
    return role(readers, false);
  }

  /** This member combines its subtree, and passes the result towards the root. */
  Role inTree() {
    int leaf = me < 2 * pairs ? me / 2 : me - pairs;
    int headed = 0;
    int width = RADIX;
    while (headed < leaves && head(leaf & -width, width) == me) {
      headed = width;
      width *= RADIX;
    }
    if (headed > 0) {
      add(leaf & -headed, headed, true);
      subtreeEnd = Math.min(first((leaf & -headed) + headed), members);
    }
    int[] parent = me == root ? Role.NOBODY : new int[] {head(leaf & -width, width)};
    return count < 2 ? Role.copying(parent, Role.NOBODY) : role(parent, true);
  }

  /** After {@link #inTree}, the member that follows this one's subtree. */
  int subtreeEnd() {
    return subtreeEnd;
  }

  private Role role(int[] readers, boolean relays) {
    return new Role(readers, Arrays.copyOf(sources, count), Arrays.copyOf(merges, count), relays);
  }

  private void add(int leaf, int width, boolean tree) {
    boolean subtree = tree && Integer.numberOfTrailingZeros(width) % RADIX_BITS == 0 && width > 1;
    if (subtree && head(leaf, width) != me) {
      sources[count++] = head(leaf, width);
    } else if (width == 1) {
      sources[count++] = first(leaf);
      if (leaf < pairs) {
        sources[count] = first(leaf) + 1;
        merges[count++]++;
      }
    } else {
      int half = width / 2;
      add(leaf, half, tree);
      if (first(leaf + half) < members) {
        add(leaf + half, half, tree);
        merges[count - 1]++;
      }
    }
  }

  /** The member that combines a run of leaves: the root if that lies in it, or else the first. */
  private int head(int leaf, int width) {
    return first(leaf) <= root && root < first(leaf + width) ? root : first(leaf);
  }

  private int first(int leaf) {
    return leaf + Math.min(leaf, pairs);
  }
}

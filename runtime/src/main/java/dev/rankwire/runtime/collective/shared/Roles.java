package dev.rankwire.runtime.collective.shared;

import static dev.rankwire.runtime.collective.shared.Role.NOBODY;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One member's role in each pattern of exchange. Those that have a root are made on first use. */
final class Roles {
  /**
   * Up to here every member reads every other directly. That takes one step where a tree takes
   * several, and so one context switch for ranks that share a core.
   */
  private static final int MAX_FLAT_MEMBERS = 16;

  /** Every member copies from all, itself included. */
  final Role allToAll;

  /** Every member copies from the others. */
  final Role allToOthers;

  /** Every member combines all operands, in the order of recursive doubling. */
  final Role doubling;

  final Role binomial;
  final Role ring;

  /** Towards member 0, in the order of recursive doubling. */
  final Role doublingTree;

  /** Up the same tree, in which each subtree is a run of members that starts with its head. */
  final Role gatherTree;

  /** The member that follows this one's subtree there. */
  final int subtreeEnd;

  /** Towards member 0, with no data. */
  final Role fanIn;

  private final int members;
  private final int me;
  private final int[] others;
  private final List<Locality> localities;
  private final @Nullable Role[] broadcasts;
  private final @Nullable Role[] reductions;
  private final @Nullable Role[] gathers;

  /** {@code localities} has each member's, unless the pod {@link #isFlat}. */
  Roles(int members, int me, List<Locality> localities) {
    this.members = members;
    this.me = me;
    this.localities = localities;
    others = Role.around(me + 1, members - 1, members);
    allToAll = Role.copying(others, Role.around(me, members, members));
    allToOthers = Role.copying(others, others);
    doubling = ReductionOrder.doubling(members, me).flat(others);
    binomial = ReductionOrder.binomial(members, me, 0).flat(others);
    ring = ReductionOrder.ring(members, me, others);
    ReductionOrder tree = ReductionOrder.doubling(members, me);
    doublingTree = tree.inTree();
    subtreeEnd = tree.subtreeEnd();
    int[] heads = doublingTree.sources;
    int[] children = heads.length == 0 ? NOBODY : Arrays.copyOfRange(heads, 1, heads.length);
    gatherTree = Role.relaying(doublingTree.readers, children);
    broadcasts = new Role[members];
    reductions = new Role[members];
    gathers = new Role[members];
    fanIn = broadcast(0).reversed();
  }

  static boolean isFlat(int members) {
    return members <= MAX_FLAT_MEMBERS;
  }

  Role broadcast(int root) {
    Role role = broadcasts[root];
    return role != null ? role : newBroadcast(root);
  }

  /** In the order of a binomial tree. */
  Role reduce(int root) {
    Role role = reductions[root];
    return role != null ? role : newReduce(root);
  }

  /** The root copies from the others. */
  Role gather(int root) {
    Role role = gathers[root];
    if (role == null) {
      role = me == root ? Role.copying(NOBODY, others) : Role.copying(new int[] {root}, NOBODY);
      gathers[root] = role;
    }
    return role;
  }

  private Role newBroadcast(int root) {
    Role role;
    if (isFlat(members)) {
      role = gather(root).reversed();
    } else {
      LocalityTree tree = new LocalityTree(localities, me, root);
      role = Role.relaying(tree.children(), tree.parent());
    }
    broadcasts[root] = role;
    return role;
  }

  private Role newReduce(int root) {
    ReductionOrder order = ReductionOrder.binomial(members, me, root);
    Role role = !isFlat(members) ? order.inTree() : me == root ? order.flat(NOBODY) : gather(root);
    reductions[root] = role;
    return role;
  }
}

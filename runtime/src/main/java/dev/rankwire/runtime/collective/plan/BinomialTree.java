package dev.rankwire.runtime.collective.plan;

/**
 * A binomial tree in which every subtree is a run of consecutive members, whichever is the root. So
 * operands combine in rank order, and gathered blocks need no rotation. A run is aligned to its
 * width, a power of two. Its head is the root if that lies in it, and otherwise its first member.
 */
public final class BinomialTree {
  private BinomialTree() {}

  /** The width of the widest run that this rank heads. It may reach beyond the team. */
  public static int width(Team team, int root) {
    int width = 1;
    while (width < team.size() && head(team.me(), 2 * width, root) == team.me()) {
      width *= 2;
    }
    return width;
  }

  public static int parent(Team team, int root) {
    return head(team.me(), 2 * width(team, root), root);
  }

  /** The start of the run that has {@code member}. */
  public static int start(int member, int width) {
    return member & -width;
  }

  /** The members in the run that has {@code member}: none if it lies beyond the team. */
  public static int members(Team team, int member, int width) {
    return Math.clamp(team.size() - start(member, width), 0, width);
  }

  /** The head of the run beside this rank's, or a number beyond the team if there is none. */
  public static int child(Team team, int width, int root) {
    return head(team.me() ^ width, width, root);
  }

  private static int head(int member, int width, int root) {
    return start(member, width) == start(root, width) ? root : start(member, width);
  }
}

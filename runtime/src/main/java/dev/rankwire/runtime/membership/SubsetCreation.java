package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.rank.Rank;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A communicator of some of another's members, whose context ids the caller exchanges, as shrink
 * does.
 */
public final class SubsetCreation {
  private final Rank rank;
  private final boolean inter;
  private final ContextIds mine;
  private final List<ContextIds> local = new ArrayList<>();
  private final List<ContextIds> remote = new ArrayList<>();

  public SubsetCreation(Rank rank, Membership parent) {
    this.rank = rank;
    inter = parent.isInter();
    mine = ContextIds.allocate(rank.messenger(), parent.self(), 0, 0);
  }

  /** What the other members must learn of this one. */
  public int[] ownContexts() {
    return new int[] {mine.main(), mine.setup(), mine.local()};
  }

  /** Appends a member, which may be this rank, to the local or the remote group. */
  public void addMember(boolean isLocal, int peer, int[] contexts) {
    (isLocal ? local : remote)
        .add(new ContextIds(peer, 0, 0, contexts[0], contexts[1], contexts[2]));
  }

  /** Empty if an intercommunicator has no remote member left. */
  public Optional<Membership> make() {
    return inter && remote.isEmpty()
        ? Optional.empty()
        : Optional.of(Membership.of(rank, mine, local, remote));
  }
}

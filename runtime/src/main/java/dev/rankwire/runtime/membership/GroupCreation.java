package dev.rankwire.runtime.membership;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.CommunicatorCreation.Bridge;
import dev.rankwire.runtime.messaging.Communicator;
import dev.rankwire.runtime.rank.Rank;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Makes communicators from groups, with no parent. All such exchanges share one context, and are
 * told apart by a digest of the members and the program's text. The caller holds the progress lock.
 */
public final class GroupCreation {
  private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

  private final Rank rank;
  private final CommunicatorCreation creator;
  private final int context;

  /** Every process makes one at the same point of its start, so all have the same context. */
  public GroupCreation(Rank rank, CommunicatorCreation creator) {
    this.rank = rank;
    this.creator = creator;
    context = rank.messenger().newContext();
  }

  /** {@code peers} include this rank, and all of them make the call with the same {@code text}. */
  public Membership intracommunicator(int[] peers, String text) {
    long digest = digestOf(peers, text);
    int check = (int) (digest >>> Integer.SIZE);
    ContextIds mine = ContextIds.allocate(rank.messenger(), rank.bootstrap().rank(), check, 0);
    List<ContextIds> members =
        creator.gather(
            over(peers), IntStream.range(0, peers.length).toArray(), tagOf(digest), mine);
    if (members.stream().anyMatch(member -> member.color() != check)) {
      throw new MpiFailure(
          ErrorClass.NOT_SAME,
          "the tag '" + text + "' was taken for that of another group's call; use another tag");
    }
    return Membership.of(rank, mine, members, List.of());
  }

  /** {@code remoteLeader} is a peer, and counts only at the {@code leader}, which is a rank. */
  public Membership intercommunicator(int[] peers, int leader, int remoteLeader, String text) {
    Membership local = intracommunicator(peers, text);
    try {
      Bridge bridge = null;
      if (local.communicator().rank() == leader) {
        boolean first = rank.isBefore(local.self(), remoteLeader);
        int[] leaders = {first ? local.self() : remoteLeader, first ? remoteLeader : local.self()};
        // Not the context of an intracommunicator's exchange, which the two may make as well.
        bridge =
            new Bridge(over(leaders).collective(), first ? 1 : 0, tagOf(digestOf(leaders, text)));
      }
      return creator.connect(local, leader, bridge);
    } finally {
      local.free();
    }
  }

  private Communicator over(int[] peers) {
    int self = 0;
    while (peers[self] != rank.bootstrap().rank()) {
      self++;
    }
    int[] contexts = new int[peers.length];
    Arrays.fill(contexts, context);
    return new Communicator(self, context, peers, contexts, rank.messenger().podsOf(peers), null);
  }

  private long digestOf(int[] peers, String text) {
    long digest = peers.length;
    for (int peer : peers) {
      digest = mix(digest, rank.nameOf(peer));
    }
    for (int i = 0; i < text.length(); i++) {
      digest = mix(digest, text.charAt(i));
    }
    return digest;
  }

  private static long mix(long digest, long word) {
    long product = (digest ^ word) * MULTIPLIER;
    return (product ^ product >>> Integer.SIZE) * MULTIPLIER ^ product >>> 29;
  }

  private static int tagOf(long digest) {
    return (int) digest & Integer.MAX_VALUE;
  }
}

package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.recovery.RecoveryMessage.Kind;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in one agreement, with no I/O. All members that survive decide alike, however
 * many die and whenever. It needs a perfect failure detector: every death is reported to all in the
 * end, and no living member is.
 *
 * <p>Ballots merge up a binary tree and the decision comes down it: 2(n - 1) messages in 2 log n
 * steps. A member's parent is its nearest living ancestor or, failing that, the lowest living
 * member, which is the root. A member proposes again to each new parent, and ignores a dead one's
 * messages. So a proposal promises that its sender's subtree will take no older decision, and a
 * root that holds a proposal from every child knows that no survivor has decided. A member that has
 * decided is asked by its new parent, and must answer even after it has returned to the program.
 */
final class Consensus {
  /** Sends to the other members. What a member sends just before it dies may be lost. */
  interface Sender {
    void send(int member, Kind kind, byte[] ballot);
  }

  private static final int NOBODY = -1;

  private final int self;
  private final int size;
  private final Ballot merged;
  private final Sender sender;
  private final BitSet dead = new BitSet();
  private final BitSet children = new BitSet();
  private final BitSet proposers = new BitSet();

  /** Those that wait for this member to tell them the decision. */
  private final BitSet waiting = new BitSet();

  private int parent = NOBODY;
  private int proposedTo = NOBODY;
  private byte @Nullable [] decision;

  /** Nothing happens until the first {@link #onDeaths}, which may name none. */
  Consensus(int self, int size, Ballot own, Sender sender) {
    this.self = self;
    this.size = size;
    this.merged = own;
    this.sender = sender;
  }

  /** The encoded ballot that was decided, or null while there is none. */
  byte @Nullable [] decision() {
    return decision;
  }

  void onDeaths(BitSet members) {
    dead.or(members);
    if (decision != null) {
      return;
    }
    int root = dead.nextClearBit(0);
    parent = self == root ? NOBODY : parentOf(self, root);
    children.andNot(dead);
    for (int other = self + 1; other < size; other++) {
      if (!dead.get(other) && !children.get(other) && parentOf(other, root) == self) {
        children.set(other);
        if ((other - 1) / 2 != self) {
          sender.send(other, Kind.DECISION_REQUEST, RecoveryMessage.NO_BALLOT);
        }
      }
    }
    proposeIfReady();
  }

  void onMessage(int from, Kind kind, byte[] ballot) {
    if (dead.get(from)) {
      return;
    }
    if (kind == Kind.DECISION) {
      waiting.clear(from);
      decide(ballot);
    } else if (decision != null) {
      sender.send(from, Kind.DECISION, decision);
    } else {
      waiting.set(from);
      if (kind == Kind.PROPOSAL) {
        merged.merge(Ballot.decode(ballot));
        proposers.set(from);
        proposeIfReady();
      }
    }
  }

  private int parentOf(int member, int root) {
    for (int ancestor = member; ancestor > 0; ) {
      ancestor = (ancestor - 1) / 2;
      if (!dead.get(ancestor)) {
        return ancestor;
      }
    }
    return root;
  }

  private void proposeIfReady() {
    if (!children.stream().allMatch(proposers::get)) {
      return;
    }
    merged.addDead(dead);
    if (parent == NOBODY) {
      decide(merged.encode());
    } else if (parent != proposedTo) {
      proposedTo = parent;
      sender.send(parent, Kind.PROPOSAL, merged.encode());
    }
  }

  private void decide(byte[] ballot) {
    if (decision == null) {
      decision = ballot;
      waiting.andNot(dead);
      waiting.stream().forEach(member -> sender.send(member, Kind.DECISION, ballot));
    }
  }
}

package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.membership.SubsetCreation;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.rank.Rank;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A rank's means to go on after others have died. Every method needs the progress lock. */
public final class Recovery {
  private final Rank rank;
  private final Messenger messenger;
  private final PeerFailures losses;
  private final Revocations revocations;
  private final FailedDisconnects failedDisconnects;
  private final Retirements retirements;
  private final Map<Integer, Agreements> agreements = new HashMap<>();

  public Recovery(Rank rank) {
    this.rank = rank;
    messenger = rank.messenger();
    losses = messenger.peerFailures();
    revocations = new Revocations(messenger);
    failedDisconnects = new FailedDisconnects(messenger);
    retirements = new Retirements(messenger, this::retire);
  }

  public FailedDisconnects failedDisconnects() {
    return failedDisconnects;
  }

  /** Starts to hear the other ranks. The predefined communicators must have been enrolled. */
  public void start() {
    losses.setDeathListener(this::onDeath);
    messenger.controlMessages().listen(this::onControlMessage);
  }

  /** Every communicator is enrolled when it is made, so that it can be revoked from afar. */
  public void register(Membership membership) {
    revocations.register(membership);
  }

  /** For a communicator that the program has freed. */
  public void free(Membership membership) {
    revocations.unregister(membership);
    int context = membership.communicator().context();
    Agreements series = agreements.get(context);
    if (series == null) {
      revocations.limitRetention(context);
    } else {
      MemberList roster = new MemberList(membership, messenger.controlMessages());
      series.whenAllDecided(() -> retirements.join(roster));
    }
  }

  public void revoke(Membership membership) {
    revocations.revoke(membership);
  }

  /** How many agreements and revocations this rank keeps state for. */
  public int retainedEntries() {
    return agreements.size() + retirements.size() + revocations.size();
  }

  /** The peers, of both groups, that this rank knows to have failed. */
  public int[] failed(Membership membership) {
    return membership.peers().filter(losses::hasFailed).toArray();
  }

  public void acknowledge(Membership membership) {
    for (int peer : failed(membership)) {
      losses.acknowledge(membership.communicator(), peer);
    }
  }

  public int[] acknowledged(Membership membership) {
    return membership
        .peers()
        .filter(peer -> losses.isAcknowledged(membership.communicator(), peer))
        .toArray();
  }

  /**
   * Starts to agree on the bitwise AND of the flags: those of the remote group, if there is one.
   * {@code result} gets it even if the operation then fails for a death that is not acknowledged.
   */
  public Operation agree(Membership membership, int flag, IntConsumer result) {
    MemberList roster = new MemberList(membership, messenger.controlMessages());
    BitSet known = roster.select(peer -> losses.isAcknowledged(membership.communicator(), peer));
    return run(
        roster,
        new Ballot(roster.ownGroup(), flag, known),
        decision -> {
          result.accept(decision.flagOf(roster.remoteGroup()));
          int member = decision.unacknowledged().nextSetBit(0);
          if (member >= 0) {
            throw new MpiFailure(
                ErrorClass.PROC_FAILED,
                "%s %d has died, and not every rank has acknowledged that with failureAck"
                    .formatted(
                        roster.groupOf(member) == roster.ownGroup() ? "rank" : "remote rank",
                        roster.rankOf(member)));
          }
        });
  }

  /**
   * Starts to make a communicator of the survivors. One agreement settles both who they are and
   * their new contexts, so no death can make it fail. It makes none if a whole group has died.
   */
  public Operation shrink(Membership parent, Consumer<Membership> whenMade) {
    MemberList roster = new MemberList(parent, messenger.controlMessages());
    SubsetCreation successor = new SubsetCreation(rank, parent);
    Ballot own = new Ballot(roster.ownGroup(), 0, new BitSet());
    own.offer(roster.self(), successor.ownContexts());
    return run(
        roster,
        own,
        decision -> {
          BitSet dead = decision.dead();
          for (int member = 0; member < roster.size(); member++) {
            if (!dead.get(member)) {
              boolean local = roster.groupOf(member) == roster.ownGroup();
              successor.addMember(local, roster.peerOf(member), given(decision.offerOf(member)));
            }
          }
          successor.make().ifPresent(whenMade);
        });
  }

  private static int[] given(int @Nullable [] offer) {
    if (offer == null) {
      throw new MpiFailure(ErrorClass.NOT_SAME, "this rank called shrink, and another agree");
    }
    return offer;
  }

  private Operation run(MemberList roster, Ballot own, Consumer<Ballot> whenDecided) {
    AgreementOperation round =
        new AgreementOperation(rank, roster, agreementsOf(roster.context()), own, whenDecided);
    if (!round.advance()) {
      rank.progress().add(round);
    }
    return round;
  }

  private void onControlMessage(int peer, int context, byte[] bytes) {
    RecoveryMessage note = RecoveryMessage.decode(bytes);
    switch (note.kind()) {
      case REVOKED, ABSENT -> revocations.onNote(peer, context, note);
      case PROPOSAL, DECISION_REQUEST, DECISION -> {
        if (note.round() == Retirements.ROUND) {
          retirements.onNote(peer, context, note);
        } else if (!retirements.isRetired(context)) {
          agreementsOf(context).onNote(peer, note);
        }
      }
      case DISCONNECTED -> failedDisconnects.onNote(peer, note);
    }
  }

  private void onDeath() {
    revocations.onDeath();
    retirements.onDeath();
  }

  private void retire(int context) {
    agreements.remove(context);
    revocations.retire(context);
  }

  private Agreements agreementsOf(int context) {
    return agreements.computeIfAbsent(
        context, _ -> new Agreements(messenger.controlMessages(), context));
  }
}

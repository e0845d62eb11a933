package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.membership.Membership;
import dev.rankwire.runtime.membership.SubsetCreation;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Event;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Revoke, agree, shrink and the acknowledgement of failures, as in ULFM. Every method needs the
 * progress lock.
 */
public final class Recovery {
  private final Rank rank;
  private final Messenger messenger;
  private final PeerFailures peerFailures;
  private final Revocations revocations;
  private final FailedDisconnects failedDisconnects;
  private final Retirements retirements;
  private final Map<Integer, Agreements> agreements = new HashMap<>();

  public Recovery(Rank rank) {
    this.rank = rank;
    messenger = rank.messenger();
    peerFailures = messenger.peerFailures();
    revocations = new Revocations(messenger, rank.registry().events());
    failedDisconnects = new FailedDisconnects(messenger);
    retirements = new Retirements(messenger, this::retire);
  }

  public FailedDisconnects failedDisconnects() {
    return failedDisconnects;
  }

  /**
   * Starts to handle other ranks' messages. The predefined communicators must have been registered.
   */
  public void start() {
    peerFailures.setDeathListener(this::onDeath);
    messenger.controlMessages().listen(this::onControlMessage);
  }

  /** Every communicator is registered when it is made, so that another rank can revoke it. */
  public void register(Membership membership) {
    revocations.register(membership);
  }

  /** For a communicator that the program has freed. */
  public void free(Membership membership) {
    revocations.unregister(membership);
    int context = membership.communicator().context();
    Agreements sequence = agreements.get(context);
    if (sequence == null) {
      revocations.limitRetention(context);
    } else {
      MemberList memberList = new MemberList(membership, messenger.controlMessages());
      sequence.whenAllDecided(() -> retirements.join(memberList));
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
    return membership.peers().filter(peerFailures::hasFailed).toArray();
  }

  public void acknowledge(Membership membership) {
    for (int peer : failed(membership)) {
      peerFailures.acknowledge(membership.communicator(), peer);
    }
  }

  public int[] acknowledged(Membership membership) {
    return membership
        .peers()
        .filter(peer -> peerFailures.isAcknowledged(membership.communicator(), peer))
        .toArray();
  }

  /**
   * Starts to agree on the bitwise AND of the flags: those of the remote group, if there is one.
   * {@code result} gets it even if the operation then fails for a death that is not acknowledged.
   */
  public Operation agree(Membership membership, int flag, IntConsumer result) {
    MemberList memberList = new MemberList(membership, messenger.controlMessages());
    BitSet known =
        memberList.select(peer -> peerFailures.isAcknowledged(membership.communicator(), peer));
    return run(
        memberList,
        new Ballot(memberList.ownGroup(), flag, known),
        decision -> {
          result.accept(decision.flagOf(memberList.remoteGroup()));
          int member = decision.unacknowledged().nextSetBit(0);
          if (member >= 0) {
            throw new MpiFailure(
                ErrorClass.PROC_FAILED,
                "%s %d has died, and not every rank has acknowledged that with failureAck"
                    .formatted(
                        memberList.groupOf(member) == memberList.ownGroup()
                            ? "rank"
                            : "remote rank",
                        memberList.rankOf(member)));
          }
        });
  }

  /**
   * Starts to make a communicator of the survivors. One agreement settles both who they are and
   * their new contexts, so no death can make it fail. It makes none if a whole group has died.
   */
  public Operation shrink(Membership parent, Consumer<Membership> whenMade) {
    MemberList memberList = new MemberList(parent, messenger.controlMessages());
    SubsetCreation subset = new SubsetCreation(rank, parent);
    Ballot own = new Ballot(memberList.ownGroup(), 0, new BitSet());
    own.addContextIds(memberList.self(), subset.ownContexts());
    return run(
        memberList,
        own,
        decision -> {
          BitSet dead = decision.dead();
          for (int member = 0; member < memberList.size(); member++) {
            if (!dead.get(member)) {
              boolean local = memberList.groupOf(member) == memberList.ownGroup();
              subset.addMember(
                  local,
                  memberList.peerOf(member),
                  requireContextIds(decision.contextIdsOf(member)));
            }
          }
          subset.make().ifPresent(whenMade);
        });
  }

  private static int[] requireContextIds(int @Nullable [] contextIds) {
    if (contextIds == null) {
      throw new MpiFailure(ErrorClass.NOT_SAME, "this rank called shrink, and another agree");
    }
    return contextIds;
  }

  private Operation run(MemberList memberList, Ballot own, Consumer<Ballot> whenDecided) {
    AgreementOperation round =
        new AgreementOperation(
            rank, memberList, agreementsOf(memberList.context()), own, whenDecided);
    if (!round.advance()) {
      rank.progress().add(round);
    }
    return round;
  }

  private void onControlMessage(int peer, int context, byte[] bytes) {
    RecoveryMessage message = RecoveryMessage.decode(bytes);
    switch (message.kind()) {
      case REVOKED, ABSENT -> revocations.onMessage(peer, context, message);
      case PROPOSAL, DECISION_REQUEST, DECISION -> {
        if (message.round() == Retirements.ROUND) {
          retirements.onMessage(peer, context, message);
        } else if (!retirements.isRetired(context)) {
          agreementsOf(context).onMessage(peer, message);
        }
      }
      case DISCONNECTED -> failedDisconnects.onMessage(peer, message);
    }
  }

  private void onDeath(int peer) {
    rank.registry().events().raise(Event.PEER_FAILED, peer);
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

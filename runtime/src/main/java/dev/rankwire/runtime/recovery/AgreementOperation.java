package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.PeerFailures;
import dev.rankwire.runtime.messaging.progress.Progress;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Setting;
import java.time.Duration;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One agreement as an operation. Only the agent's report makes a rank dead. A broken link does not:
 * two ranks that each took the other for dead would decide differently.
 */
final class AgreementOperation extends Operation implements Progress.Task {
  private static final long LINK_CHECK_NANOS = Duration.ofMillis(100).toNanos();

  /**
   * In a longer gap this rank was paused or busy, and the report of a death may be waiting unread.
   */
  private static final long LONGEST_COUNTED_GAP_NANOS = 5 * LINK_CHECK_NANOS;

  private final Rank rank;
  private final PeerFailures peerFailures;
  private final MemberList memberList;
  private final Agreements agreements;
  private final int number;
  private final Ballot own;
  private final Consumer<Ballot> whenDecided;

  /** The members that this rank has sent a message to. */
  private final BitSet receivers = new BitSet();

  private @Nullable Consensus consensus;
  private @Nullable Ballot decision;
  private BitSet dead = new BitSet();
  private int deathsSeen;

  /** A member that cannot be reached and is not known to be dead, or -1. */
  private int suspect = -1;

  /** How long this rank has polled for the report of that member's death. */
  private long suspectedNanos;

  private long checkedAt;

  /** What {@code whenDecided} throws is the operation's failure. */
  AgreementOperation(
      Rank rank,
      MemberList memberList,
      Agreements agreements,
      Ballot own,
      Consumer<Ballot> whenDecided) {
    this.rank = rank;
    this.peerFailures = rank.messenger().peerFailures();
    this.memberList = memberList;
    this.agreements = agreements;
    this.number = agreements.request();
    this.own = own;
    this.whenDecided = whenDecided;
    checkFailures();
  }

  @Override
  public boolean advance() {
    if (deathsSeen != peerFailures.deaths() || System.nanoTime() - checkedAt >= LINK_CHECK_NANOS) {
      checkFailures();
    }
    // Waiting for the report on a suspect puts every failure that the program has seen in the
    // ballot.
    if (consensus == null && suspect < 0 && agreements.isTurnOf(number)) {
      consensus = new Consensus(memberList.self(), memberList.size(), own, this::send);
      consensus.onDeaths(dead);
      agreements.join(consensus);
    }
    byte[] encoded = consensus == null ? null : consensus.decision();
    if (decision == null && encoded != null) {
      decision = Ballot.decode(encoded);
    }
    if (decision == null || !mayComplete(decision)) {
      return false;
    }
    try {
      whenDecided.accept(decision);
      complete();
    } catch (MpiFailure e) {
      fail(e);
    }
    return true;
  }

  @Override
  public void release() {}

  /** The program must be able to acknowledge each death, and may not poll again for hours. */
  private boolean mayComplete(Ballot decided) {
    return decided.dead().stream().allMatch(dead::get)
        && receivers.stream()
            .map(memberList::peerOf)
            .allMatch(rank.messenger().controlMessages()::isFlushed);
  }

  private void send(int member, RecoveryMessage.Kind kind, byte[] ballot) {
    receivers.set(member);
    memberList.send(member, kind, number, ballot);
  }

  private void checkFailures() {
    if (deathsSeen != peerFailures.deaths()) {
      deathsSeen = peerFailures.deaths();
      dead = memberList.select(peerFailures::isDead);
      if (consensus != null) {
        consensus.onDeaths(dead);
        agreements.advance();
      }
    }
    long now = System.nanoTime();
    suspectedNanos += Math.min(now - checkedAt, LONGEST_COUNTED_GAP_NANOS);
    checkedAt = now;
    if (suspect < 0 || dead.get(suspect)) {
      suspect =
          memberList
              .select(peer -> peerFailures.hasFailed(peer) && !peerFailures.isDead(peer))
              .nextSetBit(0);
      suspectedNanos = 0;
    }
    long timeout = rank.registry().number(Setting.CONNECT_TIMEOUT_SECONDS);
    if (suspect >= 0 && Duration.ofNanos(suspectedNanos).toSeconds() >= timeout) {
      String cause =
          "cannot agree, for a rank has been out of reach for %d s and is not known to be dead: %s"
              .formatted(timeout, peerFailures.causeOf(memberList.peerOf(suspect)));
      rank.bootstrap().abort(1, cause);
    }
  }
}

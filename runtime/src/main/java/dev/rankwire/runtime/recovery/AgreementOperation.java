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
 * One agreement as an operation. It believes only the agent's word that a rank is dead. A broken
 * link is no such evidence, and two ranks that each wrote the other off would both go on, apart.
 */
final class AgreementOperation extends Operation implements Progress.Task {
  private static final long LINK_CHECK_NANOS = Duration.ofMillis(100).toNanos();

  /** In a longer gap this rank was paused or busy, and word of a death may be waiting unread. */
  private static final long LONGEST_COUNTED_GAP_NANOS = 5 * LINK_CHECK_NANOS;

  private final Rank rank;
  private final PeerFailures losses;
  private final MemberList roster;
  private final Agreements series;
  private final int number;
  private final Ballot own;
  private final Consumer<Ballot> whenDecided;

  /** The members that this rank has sent a note to. */
  private final BitSet told = new BitSet();

  private @Nullable Consensus consensus;
  private @Nullable Ballot decision;
  private BitSet dead = new BitSet();
  private int deathsSeen;

  /** A member that cannot be reached and is not known to be dead, or -1. */
  private int doubtful = -1;

  /** How long this rank has watched for word of that member's death. */
  private long doubtedNanos;

  private long checkedAt;

  /** What {@code whenDecided} throws is the operation's failure. */
  AgreementOperation(
      Rank rank, MemberList roster, Agreements series, Ballot own, Consumer<Ballot> whenDecided) {
    this.rank = rank;
    this.losses = rank.messenger().peerFailures();
    this.roster = roster;
    this.series = series;
    this.number = series.request();
    this.own = own;
    this.whenDecided = whenDecided;
    survey();
  }

  @Override
  public boolean advance() {
    if (deathsSeen != losses.deaths() || System.nanoTime() - checkedAt >= LINK_CHECK_NANOS) {
      survey();
    }
    // The wait for evidence puts every failure that the program has met into the ballot.
    if (consensus == null && doubtful < 0 && series.isTurnOf(number)) {
      consensus = new Consensus(roster.self(), roster.size(), own, this::send);
      consensus.onDeaths(dead);
      series.join(consensus);
    }
    byte[] encoded = consensus == null ? null : consensus.decision();
    if (decision == null && encoded != null) {
      decision = Ballot.decode(encoded);
    }
    if (decision == null || !mayLeave(decision)) {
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
  private boolean mayLeave(Ballot decided) {
    return decided.dead().stream().allMatch(dead::get)
        && told.stream()
            .map(roster::peerOf)
            .allMatch(rank.messenger().controlMessages()::isFlushed);
  }

  private void send(int member, RecoveryMessage.Kind kind, byte[] ballot) {
    told.set(member);
    roster.send(member, kind, number, ballot);
  }

  private void survey() {
    if (deathsSeen != losses.deaths()) {
      deathsSeen = losses.deaths();
      dead = roster.select(losses::isDead);
      if (consensus != null) {
        consensus.onDeaths(dead);
        series.settle();
      }
    }
    long now = System.nanoTime();
    doubtedNanos += Math.min(now - checkedAt, LONGEST_COUNTED_GAP_NANOS);
    checkedAt = now;
    if (doubtful < 0 || dead.get(doubtful)) {
      doubtful =
          roster.select(peer -> losses.hasFailed(peer) && !losses.isDead(peer)).nextSetBit(0);
      doubtedNanos = 0;
    }
    long patience = rank.registry().number(Setting.CONNECT_TIMEOUT_SECONDS);
    if (doubtful >= 0 && Duration.ofNanos(doubtedNanos).toSeconds() >= patience) {
      String cause =
          "cannot agree, for a rank has been out of reach for %d s and is not known to be dead: %s"
              .formatted(patience, losses.causeOf(roster.peerOf(doubtful)));
      rank.bootstrap().abort(1, cause);
    }
  }
}

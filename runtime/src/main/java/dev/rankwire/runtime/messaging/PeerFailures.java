package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Which peers have failed. A peer has <em>failed</em> once it cannot be reached, for any reason. It
 * is <em>dead</em> only when an agent reports that its process has ended.
 */
public final class PeerFailures {
  private final Peers peers;
  private final Consumer<Peer> abandon;
  private final BitSet dead = new BitSet();
  private IntConsumer deathListener = _ -> {};
  private int deaths;

  PeerFailures(Peers peers, Consumer<Peer> abandon) {
    this.peers = peers;
    this.abandon = abandon;
  }

  public void setDeathListener(IntConsumer listener) {
    deathListener = listener;
  }

  /** Fails all that depends on a dead peer. Its further frames are ignored. */
  public void recordDeath(int peer, String cause) {
    if (!dead.get(peer)) {
      dead.set(peer);
      deaths++;
      abandon.accept(peers.fail(peer, cause));
      deathListener.accept(peer);
    }
  }

  /** How many peers are dead. */
  public int deaths() {
    return deaths;
  }

  public boolean isDead(int peer) {
    return dead.get(peer);
  }

  public boolean hasFailed(int peer) {
    return failureOf(peer) != null;
  }

  /** Empty for a peer that has not failed. */
  public String causeOf(int peer) {
    MpiFailure failure = failureOf(peer);
    return failure == null ? "" : String.valueOf(failure.getMessage());
  }

  /** From now on this peer's death does not stall the communicator's wildcards. */
  public void acknowledge(Communicator communicator, int peer) {
    if (communicator.acknowledged == null) {
      communicator.acknowledged = new BitSet();
    }
    communicator.acknowledged.set(peer);
  }

  public boolean isAcknowledged(Communicator communicator, int peer) {
    return communicator.acknowledged != null && communicator.acknowledged.get(peer);
  }

  /** Whether a receive from any source is unmatched, and its message may have died with a rank. */
  public boolean isStalled(Receive receive) {
    return deaths > 0
        && receive.awaitsAnySource()
        && receive.wildcardIn != null
        && stalls(receive.wildcardIn);
  }

  /** The error of a call that would wait for any source, and must not. */
  public static MpiFailure stall(ErrorClass errorClass) {
    return new MpiFailure(
        errorClass,
        "a rank that could have sent the message for ANY_SOURCE has died;"
            + " call failureAck to wait for the others");
  }

  /** Whether a member is dead and not acknowledged. A "no" is cached until the next death. */
  boolean stalls(Communicator communicator) {
    if (communicator.deathsChecked == deaths) {
      return false;
    }
    for (int member = 0; member < communicator.size(); member++) {
      int peer = communicator.peerOf(member);
      if (dead.get(peer) && !isAcknowledged(communicator, peer)) {
        return true;
      }
    }
    communicator.deathsChecked = deaths;
    return false;
  }

  private @Nullable MpiFailure failureOf(int number) {
    Peer peer = peers.find(number);
    return peer == null ? null : peer.failure;
  }
}

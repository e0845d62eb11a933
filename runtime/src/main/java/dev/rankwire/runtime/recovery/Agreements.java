package dev.rankwire.runtime.recovery;

import dev.rankwire.runtime.messaging.ControlMessages;
import dev.rankwire.runtime.recovery.RecoveryMessage.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's agreements, which run one after another. A member that takes part in one has
 * therefore decided the one before, so only the last decision is kept for those that still lack it.
 * That outlives the communicator, since they may ask after this rank has freed it: see {@link
 * Retirements}.
 */
final class Agreements {
  private record Early(int peer, RecoveryMessage message) {}

  private final ControlMessages controlMessages;
  private final int context;

  /**
   * Messages of the round that this rank has yet to join, or of the next: a few for each member.
   */
  private final List<Early> early = new ArrayList<>();

  private @Nullable Consensus running;
  private byte[] lastDecision = RecoveryMessage.NO_BALLOT;
  private int requested;
  private int decided;
  private @Nullable Runnable whenAllDecided;

  Agreements(ControlMessages controlMessages, int context) {
    this.controlMessages = controlMessages;
    this.context = context;
  }

  /** The number of a new round. */
  int request() {
    return requested++;
  }

  /** Runs the action once, as soon as every round that was requested has been decided. */
  void whenAllDecided(Runnable action) {
    whenAllDecided = action;
    advance();
  }

  boolean isTurnOf(int round) {
    return round == decided;
  }

  /** Runs the round whose turn it is. */
  void join(Consensus consensus) {
    running = consensus;
    advance();
    List<Early> waiting = List.copyOf(early);
    early.clear();
    waiting.forEach(each -> onMessage(each.peer(), each.message()));
  }

  void onMessage(int peer, RecoveryMessage message) {
    int ahead = message.round() - decided;
    if (ahead == 0 && running != null) {
      running.onMessage(message.from(), message.kind(), message.ballot());
      advance();
    } else if (ahead >= 0) {
      early.add(new Early(peer, message));
    } else if (ahead == -1 && message.kind() != Kind.DECISION) {
      RecoveryMessage reply = message.reply(Kind.DECISION, context, lastDecision);
      controlMessages.send(peer, message.replyContext(), reply.encode());
    }
  }

  /** Closes the running round, if it has been decided. */
  void advance() {
    byte[] decision = running == null ? null : running.decision();
    if (decision != null) {
      lastDecision = decision;
      running = null;
      decided++;
    }
    Runnable action = whenAllDecided;
    if (action != null && decided == requested) {
      whenAllDecided = null;
      action.run();
    }
  }
}

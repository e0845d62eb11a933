package dev.rankwire.runtime.collective.shared;

import dev.rankwire.runtime.collective.plan.Mismatch;
import dev.rankwire.runtime.collective.plan.Team;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.jit.CompilationRoot;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Messenger;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import org.jspecify.annotations.Nullable;

/**
 * Watches the member that a long wait is for. It posts a receive from that member, which answers
 * with an empty message when it next changes a flag. So the wait is like any other: the message
 * wakes a rank that sleeps, a death or a revocation fails the receive, and a message-queue dump
 * names the member.
 */
final class PeerWatch {
  private static final long PROCESS_FAILED = 1;
  private static final long REVOKED = 2;

  private final Segment segment;
  private final Messenger messenger;
  private final Team team;
  private final int tag;
  private final Region nothing = new Region();
  private @Nullable Receive wakeUp;
  private int watched;

  PeerWatch(Segment segment, Messenger messenger, Team team, int tag) {
    this.segment = segment;
    this.messenger = messenger;
    this.team = team;
    this.tag = tag;
  }

  /** Tells the other members of a failure that they must report with the same class. */
  static void share(Segment segment, MpiFailure failure) {
    if (failure.errorClass() == ErrorClass.REVOKED) {
      segment.setCause(REVOKED);
    } else if (failure.errorClass() == ErrorClass.PROC_FAILED) {
      segment.setCause(PROCESS_FAILED);
    }
  }

  /** Before this member leaves for good, which others may see before they hear of a revocation. */
  void shareRevocation() {
    if (messenger.isRevoked(team.communicator())) {
      segment.setCause(REVOKED);
    }
  }

  /** Whether a wait for the member may be in vain, by what this rank has heard already. */
  boolean knowsOfFailure(int member) {
    return segment.cause() != 0
        || messenger.isRevoked(team.communicator())
        || (member != Segment.NONE
            && messenger.failureOf(team.communicator(), team.rankOf(member)) != null);
  }

  /** Why the member will change no more flags in this call, or null if it yet may. */
  @Nullable MpiFailure inspect(int member, long call, int digest) {
    if (wakeUp != null && (watched != member || (wakeUp.isDone() && wakeUp.failure() == null))) {
      stop();
    }
    if (wakeUp == null) {
      watched = member;
      wakeUp = messenger.receive(nothing, team.communicator(), team.rankOf(member), tag);
      segment.requestWakeUp(member);
      segment.showDigest(call, digest);
    }
    return wakeUp.failure() != null ? wakeUp.failure() : disagreement(member, call, digest);
  }

  void stop() {
    if (wakeUp != null) {
      // A message that is owed must still find its receive, or it would be kept for ever.
      if (segment.withdrawWakeUp(watched)) {
        messenger.cancel(wakeUp);
      }
      wakeUp.release();
      wakeUp = null;
    }
  }

  /** After this member has changed a flag. */
  @CompilationRoot
  void wakeWatchers() {
    if (segment.isWakeUpRequested()) {
      sendWakeUps();
    }
  }

  private void sendWakeUps() {
    for (int member = 0; member < team.size(); member++) {
      if (segment.takeWakeUp(member)) {
        Send send = messenger.send(nothing, team.communicator(), team.rankOf(member), tag);
        if (!messenger.isSentAtOnce(send)) {
          send.release();
        }
      }
    }
  }

  private @Nullable MpiFailure disagreement(int member, long call, int digest) {
    boolean left = segment.hasLeft(member, call);
    int theirs = segment.digestOf(member, call);
    int rank = team.rankOf(member);
    if (theirs != Segment.NONE && theirs != digest) {
      return Mismatch.ofDigest(rank);
    } else if (!left || segment.cause() == REVOKED) {
      // This rank will hear of a revocation too, and must fail with that.
      return null;
    } else if (segment.cause() == PROCESS_FAILED) {
      return new MpiFailure(
          ErrorClass.PROC_FAILED,
          "the collective failed on rank " + rank + ", because a process has failed");
    }
    return theirs == digest ? Mismatch.failedOn(rank) : Mismatch.leftBy(rank);
  }
}

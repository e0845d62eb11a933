package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Receive;
import org.jspecify.annotations.Nullable;

/** Takes and gives back passive-target locks, on whichever path leads to a target. */
final class Locks {
  private final WindowGroup group;
  private final ActiveMessages remote;
  private final Region sharedRequest = Region.of(new long[] {RmaWireFormat.LOCK_SHARED});
  private final Region exclusiveRequest = Region.of(new long[] {RmaWireFormat.LOCK_EXCLUSIVE});
  private final Region refusal = Region.of(new byte[1]);

  Locks(WindowGroup group, ActiveMessages remote) {
    this.group = group;
    this.remote = remote;
  }

  /**
   * Takes the lock of a segment that is mapped. For any other, it sends a request, whose grant must
   * be awaited.
   */
  void request(Target target, boolean exclusive) {
    WindowGroup.raise(group.failureOf(target.member));
    ControlBlock control = target.control;
    if (control == null) {
      target.awaitedGrant = group.receive(refusal, target.member, WindowGroup.GRANT);
      group
          .send(exclusive ? exclusiveRequest : sharedRequest, target.member, WindowGroup.REQUEST)
          .release();
    } else if (!LockAttempt.succeedsAtOnce(control, exclusive)) {
      await(target, new LockAttempt(control, exclusive));
    }
    target.locked = true;
  }

  /** Waits for a grant or a post. If none will come, the epoch no longer covers the target. */
  @Nullable MpiFailure awaitGrant(Target target) {
    for (int idle = 0; target.awaitedGrant != null && !hasArrived(target.awaitedGrant, target); ) {
      idle = group.progress.step(idle);
    }
    Receive awaitedGrant = target.awaitedGrant;
    if (awaitedGrant == null) {
      return null;
    }
    target.awaitedGrant = null;
    MpiFailure failure =
        target.locked ? takeGrant(awaitedGrant, target) : group.finish(awaitedGrant);
    if (failure != null) {
      target.open = false;
      target.locked = false;
    }
    return failure;
  }

  /**
   * Starts to give the lock back, if it is held. {@link ActiveMessages#complete} waits for that.
   */
  void release(Target target) {
    if (!target.locked) {
      return;
    }
    target.locked = false;
    if (target.control != null) {
      target.control.unlock();
      remote.grantLocks();
    } else {
      // Transfers are not ordered with messages, so the unlock could overtake them.
      remote.rdma.await(target);
      remote.longAccesses.await(target);
      remote.asOrigin.unlock(target);
    }
  }

  /** A grant comes from the target's progress engine, whatever its program does. */
  private boolean hasArrived(Receive awaitedGrant, Target target) {
    return target.locked ? awaitedGrant.isDone() : group.isDoneOrAbandoned(awaitedGrant);
  }

  private static @Nullable MpiFailure takeGrant(Receive grant, Target target) {
    MpiFailure failure = grant.failure();
    if (failure == null && grant.bytes() > 0) {
      failure = LockAttempt.holderMayHaveFailed(target.member);
    }
    grant.release();
    return failure;
  }

  private void await(Target target, LockAttempt attempt) {
    for (int idle = 0; !attempt.succeeds(); idle = group.progress.step(idle)) {
      if (attempt.isOverdue() && group.hasAnyFailed()) {
        throw LockAttempt.holderMayHaveFailed(target.member);
      }
    }
  }
}

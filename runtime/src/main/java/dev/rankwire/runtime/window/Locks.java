package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Receive;
import org.jspecify.annotations.Nullable;

/** Takes and gives back the program's locks, on whichever route leads to a target. */
final class Locks {
  private final WindowGroup members;
  private final ActiveMessages traffic;
  private final Region shared = Region.of(new long[] {RmaWireFormat.LOCK_SHARED});
  private final Region exclusive = Region.of(new long[] {RmaWireFormat.LOCK_EXCLUSIVE});
  private final Region refusal = Region.of(new byte[1]);

  Locks(WindowGroup members, ActiveMessages traffic) {
    this.members = members;
    this.traffic = traffic;
  }

  /** Takes the lock of a part that is mapped. For any other, it leaves a permit to wait for. */
  void request(Target target, boolean alone) {
    WindowGroup.raise(members.failureOf(target.member));
    ControlBlock control = target.control;
    if (control == null) {
      target.permit = members.receive(refusal, target.member, WindowGroup.GRANT);
      members.send(alone ? exclusive : shared, target.member, WindowGroup.REQUEST).release();
    } else if (!LockAttempt.succeedsAtOnce(control, alone)) {
      await(target, new LockAttempt(control, alone));
    }
    target.locked = true;
  }

  /** Waits for a grant or a post. If none will come, the epoch no longer covers the target. */
  @Nullable MpiFailure awaitPermit(Target target) {
    for (int idle = 0; target.permit != null && !isOver(target.permit, target); ) {
      idle = members.progress.step(idle);
    }
    Receive permit = target.permit;
    if (permit == null) {
      return null;
    }
    target.permit = null;
    MpiFailure failure = target.locked ? takeGrant(permit, target) : members.finish(permit);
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
      traffic.grantLocks();
    } else {
      // Transfers are not ordered with messages, so the unlock could overtake them.
      traffic.device.await(target);
      traffic.courier.unlock(target);
    }
  }

  /** A grant comes from the target's server, which answers whatever its program does. */
  private boolean isOver(Receive permit, Target target) {
    return target.locked ? permit.isDone() : members.isSettled(permit);
  }

  private static @Nullable MpiFailure takeGrant(Receive grant, Target target) {
    MpiFailure failure = grant.failure();
    if (failure == null && grant.bytes() > 0) {
      failure = LockAttempt.hopeless(target.member);
    }
    grant.release();
    return failure;
  }

  private void await(Target target, LockAttempt attempt) {
    for (int idle = 0; !attempt.succeeds(); idle = members.progress.step(idle)) {
      if (attempt.isOverdue() && members.hasAnyFailed()) {
        throw LockAttempt.hopeless(target.member);
      }
    }
  }
}

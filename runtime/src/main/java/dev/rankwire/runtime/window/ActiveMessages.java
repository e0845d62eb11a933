package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.progress.AsyncProgress;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a window has under way with ranks whose segments it does not map: active messages, as
 * origin and as target, and RDMA.
 */
final class ActiveMessages implements AsyncProgress.Service {
  final ActiveMessageOrigin asOrigin;
  final LongAccessOrigin longAccesses;
  final RdmaOperations rdma;

  private final WindowGroup group;

  /** Null if every member maps every segment. Such a window needs no thread. */
  private final @Nullable ActiveMessageTarget asTarget;

  ActiveMessages(WindowGroup group, @Nullable ActiveMessageTarget asTarget) {
    this.group = group;
    this.asTarget = asTarget;
    asOrigin = new ActiveMessageOrigin(group);
    longAccesses = new LongAccessOrigin(group);
    rdma = new RdmaOperations(group, asOrigin);
  }

  void open() {
    if (asTarget != null) {
      group.progress.async().addService(this);
    }
  }

  @Override
  public boolean serve() {
    boolean worked = asTarget != null && asTarget.poll();
    worked |= asOrigin.poll();
    worked |= longAccesses.poll();
    return rdma.poll() || worked;
  }

  /** Lets origins that wait for this rank's lock have it before this rank asks again. */
  void grantLocks() {
    if (asTarget != null) {
      asTarget.grantLocks();
    }
  }

  /** Waits until the target's memory has seen every access so far. Returns what went wrong. */
  @Nullable MpiFailure complete(Target target) {
    if (target.outstanding > 0) {
      rdma.dispatch(target);
      asOrigin.await(target);
      longAccesses.await(target);
      rdma.await(target);
    }
    return WindowGroup.first(target.takeUnreported(), group.failureOf(target.member));
  }

  /** Waits only until the program's buffers are free. */
  @Nullable MpiFailure completeLocally(Target target) {
    rdma.awaitBuffers(target);
    longAccesses.await(target);
    if (target.piecesUsingBuffers > 0) {
      asOrigin.await(target);
    }
    return WindowGroup.first(target.takeUnreported(), group.failureOf(target.member));
  }

  /** As {@link #complete(Target)}, with all the round trips at the same time. */
  @Nullable MpiFailure complete(List<Target> targets) {
    targets.forEach(asOrigin::dispatch);
    targets.forEach(rdma::dispatch);
    MpiFailure failure = null;
    for (Target target : targets) {
      failure = WindowGroup.first(failure, complete(target));
    }
    VarHandle.fullFence();
    return failure;
  }

  void close() {
    if (asTarget != null) {
      asTarget.close();
      group.progress.async().removeService(this);
    }
  }
}

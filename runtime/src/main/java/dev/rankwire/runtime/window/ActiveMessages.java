package dev.rankwire.runtime.window;

import dev.rankwire.runtime.error.MpiFailure;
import dev.rankwire.runtime.messaging.progress.AsyncProgress;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a window has under way with ranks that it cannot touch, as origin and as target. */
final class ActiveMessages implements AsyncProgress.Service {
  final ActiveMessageOrigin courier;
  final RdmaOperations device;

  private final WindowGroup members;

  /** Null if every member maps every part. Such a window needs no thread. */
  private final @Nullable ActiveMessageTarget server;

  ActiveMessages(WindowGroup members, @Nullable ActiveMessageTarget server) {
    this.members = members;
    this.server = server;
    courier = new ActiveMessageOrigin(members);
    device = new RdmaOperations(members);
  }

  void open() {
    if (server != null) {
      members.progress.async().addService(this);
    }
  }

  @Override
  public boolean serve() {
    boolean worked = server != null && server.poll();
    worked |= courier.poll();
    return device.poll() || worked;
  }

  /** Lets origins that wait for this rank's lock have it before this rank asks again. */
  void grantLocks() {
    if (server != null) {
      server.grantLocks();
    }
  }

  /** Waits until the target's memory has seen every access so far. Returns what went wrong. */
  @Nullable MpiFailure complete(Target target) {
    if (target.outstanding > 0) {
      courier.await(target);
      device.await(target);
    }
    return WindowGroup.first(target.takeUnreported(), members.failureOf(target.member));
  }

  /** As {@link #complete(Target)}, with all the round trips at the same time. */
  @Nullable MpiFailure complete(List<Target> targets) {
    targets.forEach(courier::dispatch);
    MpiFailure failure = null;
    for (Target target : targets) {
      failure = WindowGroup.first(failure, complete(target));
    }
    VarHandle.fullFence();
    return failure;
  }

  void close() {
    if (server != null) {
      server.close();
      members.progress.async().removeService(this);
    }
  }
}

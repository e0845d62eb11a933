package dev.rankwire.runtime.window;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.memory.ValueOrder;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.messaging.Receive;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/** Serves {@link LongAccessOrigin}, which also limits how many accesses are under way. */
final class LongAccessTarget {
  private record Served(Operation data, int origin, int tag) {}

  private final WindowGroup group;
  private final Attachments attachments;
  private final Region view = new Region();
  private final List<Served> served = new ArrayList<>();

  LongAccessTarget(WindowGroup group, Attachments attachments) {
    this.group = group;
    this.attachments = attachments;
  }

  /** Starts on the request that lies at an address. */
  void start(int origin, boolean put, long request) {
    long low = RmaWireFormat.lowOfLongAccess(request);
    long bytes = RmaWireFormat.bytesOfLongAccess(request);
    int tag = RmaWireFormat.tagOfLongAccess(request);
    if (low < 0 || bytes <= 0 || low + bytes < 0 || !attachments.view(view, low, low + bytes)) {
      // An origin checks the bounds, so this rank is ending, which is what the origin will learn.
      return;
    }
    view.slice(low, bytes).inOrder(ValueOrder.ANY);
    Operation data = put ? group.receive(view, origin, tag) : group.send(view, origin, tag + 1);
    served.add(new Served(data, origin, tag));
    view.clear();
  }

  /** Returns whether any access has ended. */
  boolean poll() {
    return !served.isEmpty() && served.removeIf(this::finish);
  }

  /** Once every origin has completed: waits for the last word on the gets. */
  void drain() {
    for (int idle = 0; !served.isEmpty(); ) {
      idle = group.progress.step(idle);
    }
  }

  private boolean finish(Served access) {
    if (!access.data.isDone()) {
      return false;
    }
    if (access.data instanceof Receive) {
      // What the answer confirms must be visible to all who map the segment.
      VarHandle.releaseFence();
      group.signal(access.origin, access.tag + 1).release();
    }
    access.data.release();
    return true;
  }
}

package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.window.RmaPath;
import mpi.IntWindow.Kind;

/** Ranks 0 and 1 share a pod, and rank 2 reaches them by TCP. */
class MixedWindowTest extends WindowContract {
  @Override
  ThreadJob job() {
    return ThreadJob.inPods(0, 0, 1);
  }

  @Override
  RmaPath routeOf(Kind kind, int origin, int target) {
    return kind == Kind.ALLOCATED && origin < 2 && target < 2 ? RmaPath.DIRECT : RmaPath.MESSAGES;
  }
}

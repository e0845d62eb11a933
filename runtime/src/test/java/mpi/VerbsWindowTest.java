package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.window.RmaPath;
import mpi.IntWindow.Kind;
import org.junit.jupiter.api.Tag;

/** Ranks 0 and 1 share a pod, and rank 2 reaches them by verbs. */
@Tag("softroce")
class VerbsWindowTest extends WindowContract {
  @Override
  ThreadJob job() {
    return ThreadJob.inPods(0, 0, 1).with("TRANSPORTS", "shm,verbs");
  }

  @Override
  RmaPath routeOf(Kind kind, int origin, int target) {
    return origin == 2 || target == 2
        ? RmaPath.RDMA
        : kind == Kind.ALLOCATED ? RmaPath.DIRECT : RmaPath.MESSAGES;
  }

  @Override
  int effort() {
    return 1;
  }
}

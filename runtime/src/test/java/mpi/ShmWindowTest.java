package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.window.RmaPath;
import mpi.IntWindow.Kind;

class ShmWindowTest extends WindowContract {
  @Override
  ThreadJob job() {
    return ThreadJob.of(3);
  }

  @Override
  RmaPath routeOf(Kind kind, int origin, int target) {
    return kind == Kind.ALLOCATED ? RmaPath.DIRECT : RmaPath.MESSAGES;
  }
}

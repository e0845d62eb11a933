package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.window.RmaPath;
import mpi.IntWindow.Kind;

class TcpWindowTest extends WindowContract {
  @Override
  ThreadJob job() {
    return ThreadJob.spread(3);
  }

  @Override
  RmaPath routeOf(Kind kind, int origin, int target) {
    return RmaPath.MESSAGES;
  }
}

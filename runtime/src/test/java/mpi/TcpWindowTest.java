package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.window.Route;
import mpi.IntWindow.Kind;

class TcpWindowTest extends WindowContract {
  @Override
  ThreadJob job() {
    return ThreadJob.spread(3);
  }

  @Override
  Route routeOf(Kind kind, int origin, int target) {
    return Route.MESSAGES;
  }
}

package mpi;

import dev.rankwire.runtime.testing.ThreadJob;

class TcpArenaTest extends ArenaContract {
  @Override
  ThreadJob job() {
    return ThreadJob.spread(2);
  }
}

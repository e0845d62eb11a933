package mpi;

import dev.rankwire.runtime.testing.ThreadJob;

class TcpObjectsTest extends ObjectsContract {
  @Override
  ThreadJob job(int ranks) {
    return ThreadJob.spread(ranks);
  }
}

package mpi;

import dev.rankwire.runtime.testing.ThreadJob;

class ShmObjectsTest extends ObjectsContract {
  @Override
  ThreadJob job(int ranks) {
    return ThreadJob.of(ranks);
  }
}

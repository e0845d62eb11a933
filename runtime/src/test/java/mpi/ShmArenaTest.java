package mpi;

import dev.rankwire.runtime.testing.ThreadJob;

class ShmArenaTest extends ArenaContract {
  @Override
  ThreadJob job() {
    return ThreadJob.of(2);
  }
}

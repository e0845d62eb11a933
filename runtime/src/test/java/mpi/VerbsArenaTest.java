package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import org.junit.jupiter.api.Tag;

@Tag("softroce")
class VerbsArenaTest extends ArenaContract {
  @Override
  ThreadJob job() {
    return ThreadJob.spread(2).with("TRANSPORTS", "shm,verbs");
  }
}

package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import org.junit.jupiter.api.Tag;

@Tag("softroce")
class VerbsCountsTest extends VerbsCountsContract {
  @Override
  ThreadJob job() {
    return ThreadJob.spread(2).with("TRANSPORTS", "verbs");
  }
}

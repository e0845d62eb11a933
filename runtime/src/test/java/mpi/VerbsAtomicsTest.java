package mpi;

import dev.rankwire.runtime.testing.ThreadJob;
import org.junit.jupiter.api.Tag;

@Tag("softroce")
class VerbsAtomicsTest extends DeviceAtomicsContract {
  @Override
  ThreadJob job() {
    return ThreadJob.spread(3).with("TRANSPORTS", "verbs");
  }

  @Override
  int turns() {
    return 5;
  }
}

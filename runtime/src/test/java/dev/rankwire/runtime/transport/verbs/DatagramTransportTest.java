package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.testing.ThreadJob;
import org.junit.jupiter.api.Tag;

/** The same contract, with no reliable connection at all. */
@Tag("softroce")
class DatagramTransportTest extends VerbsTransportTest {
  @Override
  protected ThreadJob job(int ranks) {
    return super.job(ranks).with("VERBS_CONNECTED_PEERS", "0").with("VERBS_DEVICES", "rxe0");
  }

  @Override
  protected int manyFrames() {
    return 200;
  }
}

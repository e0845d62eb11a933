package dev.rankwire.runtime.transport.verbs;

import dev.rankwire.runtime.messaging.MessagingContract;
import dev.rankwire.runtime.testing.ThreadJob;
import org.junit.jupiter.api.Tag;

@Tag("softroce")
class VerbsMessagingTest extends MessagingContract {
  @Override
  protected ThreadJob job(int ranks) {
    return ThreadJob.spread(ranks).with("TRANSPORTS", "verbs");
  }
}

package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.testing.ThreadJob;

/** Socket buffers shrink whenever they are empty, and hardly a block is kept for reuse. */
class SmallShareMessagingTest extends MessagingContract {
  @Override
  protected ThreadJob job(int ranks) {
    return ThreadJob.of(ranks)
        .with("TRANSPORTS", "tcp")
        .with("MEMORY_BYTES", "65536")
        .with("UNEXPECTED_LIMIT", "64MiB");
  }
}

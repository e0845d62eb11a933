package dev.rankwire.runtime.messaging;

import dev.rankwire.runtime.testing.ThreadJob;

class TcpMessagingTest extends MessagingContract {
  @Override
  protected ThreadJob job(int ranks) {
    return ThreadJob.of(ranks).with("TRANSPORTS", "tcp");
  }
}

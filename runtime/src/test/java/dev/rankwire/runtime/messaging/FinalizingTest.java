package dev.rankwire.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.testing.ThreadJob;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinalizingTest {
  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aFinalizingRankAnswersAPeerThatItNeverHeardFrom(String transport) {
    ThreadJob.of(2)
        .with("TRANSPORTS", transport)
        .run(
            rank -> {
              // Rank 1 makes its first poll in Finalize.
              Mail mail = new Mail(rank);
              if (mail.me() == 0) {
                // The signal opens the link, so that the RTS is sent rather than queued.
                mail.signal(1);
                Send send = mail.start(new byte[1 << 20], 1, 0);
                rank.messenger().cancel(send);
                assertThat(mail.await(send).isCancelled()).isTrue();
              }
            });
  }
}

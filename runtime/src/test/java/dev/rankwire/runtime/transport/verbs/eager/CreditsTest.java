package dev.rankwire.runtime.transport.verbs.eager;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CreditsTest {
  @Test
  void theWindowHoldsAcrossWrapsAndLateAnnouncements() {
    Credits sender = new Credits(6, 32);
    Credits receiver = new Credits(32, 6);
    int late = receiver.announce();
    for (int round = 0; round < 25_000; round++) {
      int sent = 0;
      for (; sender.isAvailable(); sent++) {
        sender.spend();
        receiver.onBufferFreed();
      }
      assertThat(sent).isEqualTo(6);
      assertThat(receiver.isOverdue()).isTrue();
      int count = receiver.announce();
      assertThat(receiver.isOverdue()).isFalse();
      sender.onAnnounced(count);
      sender.onAnnounced(late);
      late = count;
    }
  }
}

package dev.rankwire.runtime.rank;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.transport.Transport;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PollBackoffTest {
  @ParameterizedTest
  @CsvSource({"true, 1856", "false, 356"})
  void aQuietFabricIsSkippedUnlessItAsksForEveryTurn(boolean everyTurn, int expected) {
    AtomicInteger polls = new AtomicInteger();
    Transport quiet =
        (Transport)
            Proxy.newProxyInstance(
                Transport.class.getClassLoader(),
                new Class<?>[] {Transport.class},
                (_, method, _) -> {
                  if (method.getName().equals("poll")) {
                    polls.incrementAndGet();
                    return false;
                  }
                  return everyTurn;
                });
    PollBackoff backoff = new PollBackoff();
    for (int turn = 0; turn < 1856; turn++) {
      backoff.poll(quiet);
    }
    assertThat(polls).hasValue(expected);
  }
}

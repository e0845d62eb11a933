package dev.rankwire.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.inquiry.Answer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TimeLimitTest {
  @Test
  void aPodThatNeverAnswersDoesNotKeepTheJobAlive() throws Exception {
    CompletableFuture<List<Answer>> answers = new CompletableFuture<>();
    CompletableFuture<List<String>> stopped = new CompletableFuture<>();
    new TimeLimit(0).start(answers::join, Duration.ofMillis(10), stopped::complete);
    try {
      assertThat(stopped.get(60, TimeUnit.SECONDS))
          .containsExactly("time is up, and the ranks did not all answer in time");
    } finally {
      answers.complete(List.of());
    }
  }
}

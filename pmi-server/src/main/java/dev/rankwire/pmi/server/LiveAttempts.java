package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.AttemptId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The attempts of which some agent has authenticated. Other connections leave no state here. */
final class LiveAttempts {
  private final Map<AttemptId, LiveAttempt> attempts = new ConcurrentHashMap<>();
  private final AtomicLong keyBytes = new AtomicLong();
  private final AttemptListener listener;

  LiveAttempts(AttemptListener listener) {
    this.listener = listener;
  }

  LiveAttempt open(AttemptId id, AttemptSpec spec) {
    return attempts.computeIfAbsent(
        id, _ -> new LiveAttempt(id, spec.shape().pods(), listener, keyBytes));
  }

  AttemptProgress progress(AttemptId id) {
    LiveAttempt attempt = attempts.get(id);
    return attempt == null ? AttemptProgress.NONE : attempt.progress();
  }

  void end(AttemptId id) {
    LiveAttempt attempt = attempts.get(id);
    if (attempt != null) {
      attempt.end();
    }
  }

  void follow(AttemptId id, Successor successor) {
    LiveAttempt attempt = attempts.get(id);
    if (attempt != null) {
      attempt.follow(successor);
    }
  }

  void forget(AttemptId id) {
    LiveAttempt attempt = attempts.remove(id);
    if (attempt != null) {
      attempt.close();
    }
  }

  void forgetAllBut(AttemptDirectory live) {
    attempts.keySet().stream().filter(id -> live.find(id).isEmpty()).forEach(this::forget);
  }
}

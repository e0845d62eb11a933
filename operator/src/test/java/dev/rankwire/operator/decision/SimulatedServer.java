package dev.rankwire.operator.decision;

import dev.rankwire.operator.decision.SimulatedCluster.Containers;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.server.AttemptProgress;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What agents have told the present PMI server. */
final class SimulatedServer {
  private static final class Words {
    BigInteger stopped = BigInteger.ZERO;
    BigInteger waiting = BigInteger.ZERO;
    PodOutcome outcome;
  }

  private final Map<Integer, Words> byAttempt = new HashMap<>();

  void restart() {
    byAttempt.clear();
  }

  void hearStopped(Containers from) {
    Words words = wordsOf(from.attempt);
    words.stopped = words.stopped.setBit(from.pod.index);
  }

  void hearWaiting(Containers from, PodOutcome outcome) {
    hearStopped(from);
    Words words = wordsOf(from.attempt);
    words.waiting = words.waiting.setBit(from.pod.index);
    words.outcome = words.outcome == null ? outcome : words.outcome.mergedWith(outcome);
  }

  AttemptProgress progress(int attempt, List<Containers> agents, boolean ranksWatch) {
    int connected = 0;
    int running = 0;
    for (Containers each : agents) {
      connected += each.answers() ? 1 : 0;
      running += each.answers() && each.ranksRun ? 1 : 0;
    }
    boolean started = running > 0 && running == agents.size();
    Words words = wordsOf(attempt);
    return new AttemptProgress(
        connected,
        started,
        List.of(),
        List.of(),
        null,
        words.stopped,
        words.waiting,
        words.outcome,
        started && ranksWatch);
  }

  private Words wordsOf(int attempt) {
    return byAttempt.computeIfAbsent(attempt, _ -> new Words());
  }
}

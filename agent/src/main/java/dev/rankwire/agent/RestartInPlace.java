package dev.rankwire.agent;

import dev.rankwire.agent.link.Dialer;
import dev.rankwire.agent.link.PodIdentity;
import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Restart;
import dev.rankwire.pmi.protocol.LinkMessage.Stopped;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.protocol.RestartMarker;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes a pod from a failed attempt to the next. The agent replaces itself by {@code execve}, so no
 * thread, key or connection can outlast the attempt. The new agent asks the server what follows,
 * and then starts as any other does. Whenever this cannot be done the agent exits, and the operator
 * replaces its pod.
 */
record RestartInPlace(AgentSettings settings) {
  /** A killed process that has much memory, or waits for a file server, takes time to go. */
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(20);

  /** Pods are often deleted together, and a container's first process loses a signal in execve. */
  private static final Duration OWN_SIGNAL_DELAY = Duration.ofSeconds(1);

  /** Longer than an operator's restart. After it the container's end tells of the failure. */
  private static final Duration SERVER_TIMEOUT = Duration.ofMinutes(2);

  /** In the old agent, once its output is written. Returns if the agent is to exit instead. */
  void await(PodOutcome outcome, Supervisor supervisor, ServerReports server) {
    try {
      if (outcome.terminationRequested() && !supervisor.wasSignalled()) {
        Thread.sleep(OWN_SIGNAL_DELAY);
      }
      if (supervisor.wasSignalled() || !killEverything(supervisor)) {
        return;
      }
      supervisor.console().endLines();
      // The new agent says it again. This way the operator decides while that one starts.
      server.reportStopped(new Stopped(outcome));
    } catch (InterruptedException signalled) {
      return;
    }
    Map<String, String> environment = new LinkedHashMap<>(settings.environment());
    environment.put(AgentContract.LAST_OUTCOME, RawText.of(outcome.encode()));
    if (!supervisor.wasSignalled()) {
      System.err.println("rankwire: cannot restart in place: " + OwnProcess.replace(environment));
    }
  }

  /** In the new agent: the settings of the next attempt, or empty if none follows in this pod. */
  Optional<AgentSettings> next(PodOutcome last, PodPlan plan, AttemptEndpoints cluster) {
    for (Signal signal : List.of(Signal.TERM, Signal.INT, Signal.HUP)) {
      signal.handle(() -> AgentMain.exit(settings, last.exitStatus()));
    }
    Optional<LinkMessage> answer =
        Dialer.askServer(
            new PodIdentity(plan.attempt(), plan.shape(), plan.pod(), cluster.credential()),
            cluster.server(),
            new Stopped(last),
            message -> message instanceof Restart || message instanceof End,
            SERVER_TIMEOUT);
    if (answer.isEmpty()) {
      System.err.println(
          "rankwire: cannot restart in place: the PMI server at %s has not answered for %d seconds"
              .formatted(cluster.server(), SERVER_TIMEOUT.toSeconds()));
    }
    if (!(answer.orElse(null) instanceof Restart(int attempt, int pods))) {
      return Optional.empty();
    }
    OutcomeFile.clear(settings.outcomeFile());
    System.err.println(RestartMarker.lineOf(attempt));
    Map<String, String> environment = new LinkedHashMap<>(settings.environment());
    environment.remove(AgentContract.LAST_OUTCOME);
    environment.put(AgentContract.ATTEMPT, Integer.toString(attempt));
    environment.put(AgentContract.PODS, Integer.toString(pods));
    return Optional.of(new AgentSettings(environment));
  }

  private static boolean killEverything(Supervisor supervisor) throws InterruptedException {
    long start = System.nanoTime();
    while (!supervisor.children().killAll()) {
      if (System.nanoTime() - start > KILL_TIMEOUT.toNanos()) {
        return false;
      }
    }
    return true;
  }
}

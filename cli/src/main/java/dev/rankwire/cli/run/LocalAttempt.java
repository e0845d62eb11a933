package dev.rankwire.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.Supervisor;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One set of agent processes, from their start until the last has gone. */
final class LocalAttempt {
  /** Agents stop each other, but not one that has yet to meet the rest. */
  private static final Duration STRAGGLER_GRACE = Duration.ofMillis(500);

  private record Running(Child child, String outcomeFile) {}

  private final EventLoop loop;
  private final Supervisor supervisor;
  private final Consumer<Optional<Failure>> onEnd;
  private final Map<Integer, Running> agents = new HashMap<>();
  private @Nullable Failure failure;

  LocalAttempt(EventLoop loop, Supervisor supervisor, Consumer<Optional<Failure>> onEnd) {
    this.loop = loop;
    this.supervisor = supervisor;
    this.onEnd = onEnd;
  }

  void start(AttemptId id, AgentCommands commands) {
    for (int pod = 0; pod < commands.job().podCount() && failure == null; pod++) {
      try {
        startAgent(id, pod, commands);
      } catch (SpawnException e) {
        fail(new Failure(Kind.AGENT, pod, Failure.NO_RANK, 1, String.valueOf(e.getMessage())));
        loop.post(this::endIfAllGone);
      }
    }
  }

  void signal(Signal signal) {
    agents.values().forEach(agent -> agent.child().signalLeader(signal));
  }

  private void startAgent(AttemptId id, int pod, AgentCommands commands) {
    String outcomeFile = Descriptor.memoryFile("outcome", new byte[0]);
    Child agent =
        supervisor
            .children()
            .spawn(
                commands.of(id, pod, outcomeFile),
                pod == 0,
                exit -> loop.post(() -> exited(pod, exit, outcomeFile)));
    supervisor.console().relay(agent, "");
    agents.put(pod, new Running(agent, outcomeFile));
  }

  private void exited(int pod, Exit exit, String outcomeFile) {
    agents.remove(pod);
    if (exit.status() != 0) {
      Failure own =
          new Failure(
              Kind.AGENT, pod, Failure.NO_RANK, exit.status(), "its agent " + exit.describe());
      fail(read(outcomeFile).map(PodOutcome::failure).orElse(own));
    }
    endIfAllGone();
  }

  /** The loss of a pod gives way to that pod's own account. */
  private void fail(Failure reported) {
    if (failure == null) {
      loop.after(STRAGGLER_GRACE, this::stopStragglers);
    }
    if (failure == null || (failure.kind() == Kind.POD_LOST && reported.kind() != Kind.POD_LOST)) {
      failure = reported;
    }
  }

  /** An agent with an outcome knows, and may be waiting for a slow reader to take its output. */
  private void stopStragglers() {
    for (Running agent : agents.values()) {
      if (read(agent.outcomeFile()).isEmpty()) {
        agent.child().signalLeader(Signal.TERM);
      }
    }
  }

  private void endIfAllGone() {
    if (agents.isEmpty()) {
      onEnd.accept(Optional.ofNullable(failure));
    }
  }

  private static Optional<PodOutcome> read(String outcomeFile) {
    try {
      return PodOutcome.parse(new String(Files.readAllBytes(Path.of(outcomeFile)), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

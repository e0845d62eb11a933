package dev.rankwire.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.Workload;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** A real {@link MemberAgent} on a loop of its own, whose workload is one pretended rank. */
final class SimulatedPod implements Workload {
  static final Duration GRACE = Duration.ofSeconds(8);

  final int index;
  final EventLoop loop;
  final MemberAgent agent;

  /** The first failure of each report to the server. */
  final List<Failure> reported = new ArrayList<>();

  boolean started;
  boolean succeeded;
  boolean agentKilled;
  boolean ended;
  long sigtermNanos = Long.MAX_VALUE;
  long sigkillNanos = Long.MAX_VALUE;
  long rankEndNanos;
  long endNanos;

  private final ServerReports server;
  private final Duration runTime;
  private final Duration timeToSave;
  private boolean alive;
  private boolean aborted;

  /** The rank exits after {@code runTime}, or {@code timeToSave} after SIGTERM. */
  SimulatedPod(
      JobShape shape, int index, LongSupplier clock, Duration runTime, Duration timeToSave) {
    this.index = index;
    this.runTime = runTime;
    this.timeToSave = timeToSave;
    loop = new EventLoop(clock);
    KeyClient keys = new KeyClient(loop);
    server = new ServerReports(keys.server());
    server.opened(
        message -> {
          if (message instanceof Stop(Failure first)) {
            reported.add(first);
          }
        });
    PodPlan plan =
        new PodPlan(
            new AttemptId("uid", 1), shape, index, "pod-" + index, List.of(), GRACE, 1, false);
    agent = new MemberAgent(plan, loop, keys, server, _ -> {}, _ -> {}, _ -> this);
  }

  void crashRank() {
    exit(139);
  }

  /** An aborting rank stays until it is killed. */
  void abortRank() {
    if (alive && !aborted) {
      aborted = true;
      agent.failed(new Failure(Kind.ABORTED, index, index, 1, "aborted"));
    }
  }

  void preempt() {
    agent.terminate(Signal.TERM);
  }

  void stopByServer() {
    server.received(new Stop(new Failure(Kind.TERMINATED, index, -1, 143, "was told to stop")));
  }

  /** The kernel kills the rank with its agent. */
  void killAgent() {
    agentKilled = true;
    rankEndNanos = alive ? loop.nanoTime() : rankEndNanos;
    alive = false;
    loop.stop();
  }

  @Override
  public String joinAddress() {
    return "pod-" + index;
  }

  @Override
  public boolean start(List<String> addresses) {
    assertThat(started).as("started before").isFalse();
    assertThat(addresses.get(index)).isEqualTo(joinAddress());
    started = true;
    alive = true;
    loop.after(runTime, () -> exit(aborted ? 1 : 0));
    return true;
  }

  @Override
  public void accept(LinkMessage message, boolean stopping) {
    throw ProtocolException.unexpected(message);
  }

  @Override
  public boolean anyAlive() {
    return alive;
  }

  @Override
  public void signal(Signal signal) {
    if (alive && signal == Signal.KILL) {
      sigkillNanos = Math.min(sigkillNanos, loop.nanoTime());
      loop.post(() -> exit(signal.exitStatus()));
    } else if (alive) {
      sigtermNanos = Math.min(sigtermNanos, loop.nanoTime());
      loop.after(timeToSave, () -> exit(signal.exitStatus()));
    }
  }

  @Override
  public void killAborted() {
    if (aborted) {
      loop.post(() -> exit(Signal.KILL.exitStatus()));
    }
  }

  @Override
  public List<String> lastOutputOf(int rank) {
    return List.of();
  }

  private void exit(int status) {
    if (!alive) {
      return;
    }
    alive = false;
    succeeded = status == 0;
    rankEndNanos = loop.nanoTime();
    if (succeeded) {
      agent.left(index, 0);
    } else {
      agent.failed(new Failure(Kind.EXITED, index, index, status, "exited"));
    }
    agent.allEnded();
  }
}

package dev.rankwire.agent;

import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.RankEvents;
import dev.rankwire.agent.rank.Workload;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.AboutGroups;
import dev.rankwire.pmi.protocol.LinkMessage.AboutMpirun;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.LinkMessage.Done;
import dev.rankwire.pmi.protocol.LinkMessage.End;
import dev.rankwire.pmi.protocol.LinkMessage.Failed;
import dev.rankwire.pmi.protocol.LinkMessage.Join;
import dev.rankwire.pmi.protocol.LinkMessage.Left;
import dev.rankwire.pmi.protocol.LinkMessage.Lost;
import dev.rankwire.pmi.protocol.LinkMessage.Start;
import dev.rankwire.pmi.protocol.LinkMessage.Started;
import dev.rankwire.pmi.protocol.LinkMessage.Stop;
import dev.rankwire.pmi.protocol.LinkMessage.Transport;
import dev.rankwire.pmi.protocol.LinkMessage.Warning;
import dev.rankwire.pmi.protocol.LinkMessage.WatchesTermination;
import dev.rankwire.pmi.protocol.PodOutcome;
import dev.rankwire.pmi.protocol.Reports;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pod's part in an attempt. It tells pod 0 what its ranks do, and does what pod 0 decides:
 * start, stop, end. It acts on its own only when pod 0 does not answer.
 */
final class MemberAgent implements Link.Listener, RankEvents {
  /** How long pod 0 has to answer a failure, and killed ranks have to disappear. */
  private static final Duration RESPONSE_TIMEOUT = Duration.ofMillis(1500);

  /** What ranks get after Ctrl-C, in place of the grace period. */
  private static final Duration INTERRUPT_GRACE = Duration.ofMillis(700);

  private final PodPlan plan;
  private final EventLoop loop;
  private final Consumer<String> console;
  private final KeyClient keys;
  private final ServerReports server;
  private final Workload work;
  private final Consumer<PodOutcome> recorder;
  private final Reports reports = new Reports();
  private final BitSet watchingRanks = new BitSet();
  private @Nullable Link leader;
  private @Nullable Failure reported;
  private @Nullable Failure firstFailure;
  private Runnable beforeStart = () -> {};
  private boolean terminationRequested;
  private boolean started;

  /**
   * @param console prints one line of the agent's own
   * @param recorder gets the outcome as soon as a failure is known, in case the agent is killed
   * @param workload makes the pod's workload, which reports to this agent
   */
  MemberAgent(
      PodPlan plan,
      EventLoop loop,
      KeyClient keys,
      ServerReports server,
      Consumer<String> console,
      Consumer<PodOutcome> recorder,
      Function<MemberAgent, Workload> workload) {
    this.plan = plan;
    this.loop = loop;
    this.console = console;
    this.keys = keys;
    this.server = server;
    this.recorder = recorder;
    work = workload.apply(this);
    server.whenToldToStop(this::failed);
  }

  void beforeStart(Runnable action) {
    beforeStart = action;
  }

  /** After the loop has stopped. */
  void close() {
    work.close();
  }

  PodOutcome outcome() {
    boolean here =
        firstFailure != null
            && firstFailure.pod() == plan.pod()
            && firstFailure.kind() != Kind.POD_LOST;
    return new PodOutcome(
        firstFailure,
        here,
        terminationRequested,
        reports.transports(),
        reports.warnings(),
        firstFailure == null ? List.of() : work.lastOutputOf(firstFailure.rank()));
  }

  /** The agent has been told to stop, by SIGTERM, SIGINT or SIGHUP. */
  void terminate(Signal signal) {
    terminationRequested = true;
    if (firstFailure == null) {
      failed(
          new Failure(
              Kind.TERMINATED, plan.pod(), Failure.NO_RANK, signal.exitStatus(), signal.asCause()));
    } else if (signal != Signal.TERM) {
      killAfter(Duration.ZERO);
    }
    recordFailure();
  }

  void forward(Signal signal) {
    // The kernel drops SIGTSTP for a process group that leads its session.
    work.signal(signal == Signal.TSTP ? Signal.STOP : signal);
  }

  void warn(String text) {
    if (record(text)) {
      console.accept("warning: " + text);
    }
  }

  @Override
  public void opened(Link link) {
    leader = link;
    keys.leader().connect(link);
    link.send(new Join(work.joinAddress()));
  }

  @Override
  public void received(LinkMessage message) {
    switch (message) {
      case Start(List<String> addresses) -> start(addresses);
      case Stop(Failure first) -> stop(first);
      case AboutGroups _, AboutMpirun _, Call _, Lost _ ->
          work.accept(message, firstFailure != null);
      case End _ -> loop.stop();
      default -> keys.leader().accept(message);
    }
  }

  @Override
  public void closed(String reason) {
    leader = null;
    keys.leader().disconnect();
    stop(leaderLost(reason));
    if (!work.anyAlive()) {
      loop.stop();
    }
  }

  @Override
  public void usesTransport(String name) {
    if (reports.addTransport(name)) {
      server.report(new Transport(name));
    }
  }

  @Override
  public void warns(int rank, String text) {
    // All ranks tend to give the same warning, and one of them is enough.
    if (reports.warnings().stream().noneMatch(known -> known.endsWith(": " + text))) {
      warn("rank " + rank + ": " + text);
    }
  }

  @Override
  public void watchesTermination(int rank) {
    int local = rank - plan.shape().firstRankOf(plan.pod());
    if (plan.isElastic() && !watchingRanks.get(local)) {
      watchingRanks.set(local);
      if (watchingRanks.cardinality() == plan.shape().ranksIn(plan.pod())) {
        server.report(new WatchesTermination());
      }
    }
  }

  @Override
  public void failed(Failure failure) {
    if (failure.kind() == Kind.ABORTED) {
      work.freezeAborted();
    }
    if (firstFailure != null) {
      work.killAborted();
    } else if (leader == null) {
      stop(failure);
    } else if (reported == null || reported.kind() == Kind.ABORTED) {
      // Only an abort can be outranked by a later failure.
      reported = failure;
      leader.send(new Failed(failure));
      // With no connection to pod 0, that pod may have died and caused this failure.
      Link link = leader;
      loop.after(
          RESPONSE_TIMEOUT, () -> stop(link.interruption().map(this::leaderLost).orElse(failure)));
    }
  }

  @Override
  public boolean survives(Failure loss) {
    if (!plan.survivesRanks() || leader == null || firstFailure != null) {
      return false;
    }
    work.killRemainsOf(loss.rank());
    String text = "rank " + loss.rank() + " is lost, and the job goes on: " + loss.cause();
    // Unlike other warnings, each is worth a line even when the status has no room for it.
    console.accept("warning: " + text);
    record(text);
    tellLeader(new Lost(loss));
    return true;
  }

  @Override
  public void left(int rank, int barriers) {
    tellLeader(new Left(rank, barriers));
  }

  @Override
  public void allEnded() {
    if (leader == null) {
      loop.stop();
    } else {
      leader.send(new Done());
    }
  }

  private void start(List<String> addresses) {
    if (started || firstFailure != null) {
      return;
    }
    started = true;
    beforeStart.run();
    if (work.start(addresses)) {
      server.report(new Started());
    }
  }

  private void stop(Failure first) {
    if (firstFailure != null) {
      return;
    }
    firstFailure = first;
    terminationRequested |= first.kind() == Kind.TERMINATED;
    recordFailure();
    server.report(new Stop(first));
    if (first.kind() == Kind.POD_LOST) {
      work.podLost(first.pod());
    }
    if (first.kind() == Kind.TERMINATED || first.kind() == Kind.POD_LOST) {
      // No fault of the program's, so its ranks get time to save their work.
      boolean interactive =
          first.kind() == Kind.TERMINATED && first.status() != Signal.TERM.exitStatus();
      work.killAborted();
      work.signal(first.status() == Signal.INT.exitStatus() ? Signal.INT : Signal.TERM);
      killAfter(interactive ? INTERRUPT_GRACE : plan.grace());
    } else {
      killAfter(Duration.ZERO);
    }
    if (!work.anyAlive()) {
      allEnded();
    }
  }

  private Failure leaderLost(String reason) {
    return new Failure(
        Kind.POD_LOST, 0, Failure.NO_RANK, 1, "lost its link to pod " + plan.pod() + ": " + reason);
  }

  private void killAfter(Duration delay) {
    loop.after(delay, () -> work.signal(Signal.KILL));
    loop.after(delay.plus(RESPONSE_TIMEOUT), loop::stop);
  }

  /** Returns whether the warning is new and within the limit. */
  private boolean record(String warning) {
    boolean news = reports.addWarning(warning);
    if (news) {
      server.report(new Warning(reports.warnings().getLast()));
    }
    return news;
  }

  private void recordFailure() {
    if (firstFailure != null) {
      recorder.accept(outcome());
    }
  }

  void tellLeader(LinkMessage message) {
    if (leader != null) {
      leader.send(message);
    }
  }
}

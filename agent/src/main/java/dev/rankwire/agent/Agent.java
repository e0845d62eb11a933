package dev.rankwire.agent;

import dev.rankwire.agent.inquiry.InquiryClient;
import dev.rankwire.agent.link.Dialer;
import dev.rankwire.agent.link.Endpoint;
import dev.rankwire.agent.link.LeaderAcceptor;
import dev.rankwire.agent.link.LocalLink;
import dev.rankwire.agent.link.PodIdentity;
import dev.rankwire.agent.mpirun.MpirunPlan;
import dev.rankwire.agent.mpirun.MpirunPod;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.pmi.KeyClient;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.rank.ContainerMemory;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.PodOutcome;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Wires up one pod's agent, and runs it to the end. A process runs one agent, once. */
public final class Agent {
  /** Holds pod 0's endpoint. The space keeps it apart from any key that PMI-1 can carry. */
  private static final String LEADER_KEY = "pod 0";

  private final PodPlan plan;
  private final Consumer<PodOutcome> recorder;
  private final EventLoop loop = new EventLoop();
  private final KeyClient keys = new KeyClient(loop);
  private final ServerReports server = new ServerReports(keys.server());
  private final Supervisor supervisor;
  private final MemberAgent member;
  private Runnable closeLeaderLink = () -> {};

  /** A job that runs alone has no credential. */
  Agent(
      PodPlan plan,
      @Nullable MpirunPlan mpirun,
      @Nullable Credential credential,
      Consumer<PodOutcome> recorder) {
    this.plan = plan;
    this.recorder = recorder;
    if (mpirun == null && plan.startsJava()) {
      ContainerMemory.readAhead();
    }
    supervisor = new Supervisor(loop, new Console(plan.shape().size() == 1), new Children());
    member =
        new MemberAgent(
            plan,
            loop,
            keys,
            server,
            supervisor.console()::say,
            recorder,
            owner ->
                mpirun == null
                    ? new DirectLaunch(
                        plan, credential, loop, supervisor, keys, owner, owner::tellLeader)
                    : new MpirunPod(
                        plan, mpirun, loop, supervisor, owner, owner::warn, owner::tellLeader));
    supervisor.handleSignals(member::terminate, member::forward);
    supervisor.handleLostOutput(
        loss ->
            member.failed(
                new Failure(Kind.AGENT, plan.pod(), Failure.NO_RANK, loss.status(), loss.cause())));
  }

  /** Runs a job of one pod with no server and no network, and returns its exit status. */
  public static int runAlone(PodPlan plan, TimeLimit limit) throws InterruptedException {
    Agent agent = new Agent(plan, null, null, _ -> {});
    if (limit.isSet()) {
      agent.member.beforeStart(() -> agent.stopAt(limit));
    }
    LocalLink.join(
        agent.loop, new LeaderAgent(plan.shape(), agent.loop).listenerFor(0), agent.member);
    return agent.run(
        failure -> failure.rank() == Failure.NO_RANK ? failure.cause() : failure.describe());
  }

  /** Runs one pod of an attempt that has no server. {@code leader} is null for its pod 0. */
  public static int runNested(
      PodPlan plan, Credential credential, @Nullable Endpoint leader, NestedAttempt nested)
      throws IOException, InterruptedException {
    Agent agent = new Agent(plan, null, credential, _ -> {});
    PodIdentity identity = new PodIdentity(plan.attempt(), plan.shape(), plan.pod(), credential);
    agent.server.opened(nested::report);
    agent.member.beforeStart(nested::starting);
    if (leader != null) {
      agent.connectToLeader(new Dialer(identity, agent.loop), leader);
      return agent.run(_ -> "");
    }
    LeaderAgent own = new LeaderAgent(plan.shape(), agent.loop);
    if (plan.shape().pods() > 1) {
      nested.listening(LeaderAcceptor.open(plan.address(), identity, agent.loop, own::listenerFor));
    }
    LocalLink.join(agent.loop, own.listenerFor(0), agent.member);
    return agent.run(Failure::describe);
  }

  /**
   * Runs one pod of an attempt, and returns the attempt's exit status. It does not return if the
   * pod waits for a restart in place.
   */
  int runIn(AttemptEndpoints cluster, boolean announce, @Nullable RestartInPlace restart)
      throws InterruptedException {
    PodIdentity identity =
        new PodIdentity(plan.attempt(), plan.shape(), plan.pod(), cluster.credential());
    Dialer dialer = new Dialer(identity, loop);
    if (plan.pod() == 0) {
      runAsLeader(identity);
    } else {
      keys.get(LEADER_KEY, found -> connectToLeader(dialer, Endpoint.parse(found.orElseThrow())));
    }
    dialer.keepServerLink(
        cluster.server(),
        server,
        where ->
            supervisor.console().say("cannot reach the PMI server at " + where + "; still trying"));
    int status = run(failure -> announce ? failure.describe() : "");
    // After a success, the container's entrypoint may have work of its own to go on with.
    if (member.outcome().failure() != null) {
      if (restart != null) {
        restart.await(member.outcome(), supervisor, server);
      }
      server.reportStopped(new LinkMessage.Done());
    }
    return status;
  }

  private void stopAt(TimeLimit limit) {
    Failure timeIsUp =
        new Failure(Kind.TERMINATED, plan.pod(), Failure.NO_RANK, TimeLimit.STATUS, limit.cause());
    limit.start(
        () -> {
          // The loop may still be starting the ranks, and only then can they be asked.
          loop.postAndWait(() -> {});
          return InquiryClient.askAll(InquiryClient.at(ProcessHandle.current()).stream().toList());
        },
        lines ->
            loop.post(
                () -> {
                  lines.forEach(supervisor.console()::say);
                  member.failed(timeIsUp);
                }));
  }

  private void runAsLeader(PodIdentity identity) {
    LeaderAgent leader = new LeaderAgent(plan.shape(), loop);
    try {
      if (plan.shape().pods() > 1) {
        keys.put(
            LEADER_KEY,
            LeaderAcceptor.open(plan.address(), identity, loop, leader::listenerFor).toString());
      }
      keys.afterStartBarrier(() -> LocalLink.join(loop, leader.listenerFor(0), member));
    } catch (IOException e) {
      member.failed(
          new Failure(
              Kind.AGENT,
              0,
              Failure.NO_RANK,
              1,
              "cannot listen on " + plan.address() + ": " + e.getMessage()));
    }
  }

  private void connectToLeader(Dialer dialer, Endpoint leader) {
    closeLeaderLink =
        dialer.openLeaderLink(
            leader,
            member,
            where ->
                member.warn(
                    "pod "
                        + plan.pod()
                        + " cannot reach pod 0 at "
                        + where
                        + ". Check that network policies let the job's pods reach each other."));
  }

  private int run(Function<Failure, String> wording) throws InterruptedException {
    loop.run();
    member.close();
    supervisor.sweep(member.outcome().failure() == null);
    PodOutcome outcome = member.outcome();
    recorder.accept(outcome);
    // An exit with a message unread would look like a reset, and pod 0 would wait for a new call.
    closeLeaderLink.run();
    String line = outcome.failure() == null ? "" : wording.apply(outcome.failure());
    if (!line.isEmpty()) {
      supervisor.console().say(line);
    }
    return supervisor.flush(outcome.exitStatus());
  }
}

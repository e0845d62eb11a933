package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.Supervisor;
import dev.rankwire.agent.link.Link;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.output.Tail;
import dev.rankwire.agent.process.Child;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Command;
import dev.rankwire.agent.process.Exit;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.agent.process.Signal;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.RankEvents;
import dev.rankwire.agent.rank.RankLibrary;
import dev.rankwire.agent.rank.Workload;
import dev.rankwire.agent.ssh.Calls;
import dev.rankwire.agent.ssh.PipeLines;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.Failure.Kind;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.AboutMpirun;
import dev.rankwire.pmi.protocol.LinkMessage.Call;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.Reports;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a pod runs in place of ranks. Pod 0 runs the job's command, whose end is the attempt's.
 * Every pod runs what the stand-in for ssh brings it, and a worker may have a command of its own
 * besides.
 */
public final class MpirunPod implements Workload {
  /** The daemons of Open MPI 4 and 5, and of Hydra. */
  private static final Pattern DAEMON = Pattern.compile("orted|prted|pmi_proxy|bstrap_proxy");

  private static final Duration LONG_SET_UP = Duration.ofMinutes(1);

  /** For the last of a command's output to be read, once it has exited. */
  private static final Duration OUTPUT_DRAIN_TIME = Duration.ofMillis(200);

  private static final Duration MPIRUN_END_TIME = Duration.ofSeconds(2);

  private final PodPlan plan;
  private final MpirunPlan mpirun;
  private final EventLoop loop;
  private final Children children;
  private final Console console;
  private final RankEvents events;
  private final Consumer<String> warner;
  private final Link leader;
  private final RankOversight ranks;
  private final List<Runnable> awaitingSetUp = new ArrayList<>();
  private @Nullable Calls calls;
  private @Nullable Child own;
  private @Nullable Tail tail;
  private boolean settingUp;
  private boolean stopping;
  private boolean explaining;
  private int lostPod = -1;

  public MpirunPod(
      PodPlan plan,
      MpirunPlan mpirun,
      EventLoop loop,
      Supervisor supervisor,
      RankEvents events,
      Consumer<String> warner,
      Link leader) {
    this.plan = plan;
    this.mpirun = mpirun;
    this.loop = loop;
    children = supervisor.children();
    console = supervisor.console();
    this.events = events;
    this.warner = warner;
    this.leader = leader;
    ranks = new RankOversight(plan, loop, children, leader);
    // At once, since probes do not wait for the other pods.
    loop.post(() -> mpirun.probePorts().forEach(this::answerProbes));
  }

  @Override
  public String joinAddress() {
    return mpirun.host().word();
  }

  @Override
  public boolean start(List<String> words) {
    Hosts hosts = new Hosts(words, plan.pod());
    MpirunCommands commands;
    try {
      commands = new MpirunCommands(plan, mpirun, hosts, Account.current());
      mpirun.folder().fill(hosts, mpirun.format(), commands.environment());
      PipeLines.listen(mpirun.folder().requests().openBothWays(), loop, this::serve, () -> {});
    } catch (IOException e) {
      fail(Kind.AGENT, 1, "cannot prepare " + mpirun.folder().root() + " for mpirun: " + e);
      return false;
    }
    calls = new Calls(plan.pod(), new Answerer(hosts, commands), loop, leader, children);
    ranks.expectRanks();
    List<String> command = plan.programs().getFirst().command().words();
    if (plan.pod() > 0) {
      if (mpirun.ownCommand()) {
        startWorker(new WorkerCommand(command), commands);
      }
      events.allEnded();
      return true;
    }
    // A launcher that is a worker too starts sshd for itself, and the real one would find no keys.
    return startLauncher(
        commands.own(
            mpirun.ownCommand()
                ? new WorkerCommand(command).withStandIn(mpirun.folder().sshd())
                : command));
  }

  @Override
  public void accept(LinkMessage message, boolean attemptFailed) {
    if (message instanceof AboutMpirun about) {
      ranks.accept(about);
    } else if (!(message instanceof Call call)) {
      throw ProtocolException.unexpected(message);
    } else if (calls != null) {
      calls.accept(call);
    }
  }

  /** Its calls are cut off only with SIGTERM, since mpirun would then kill the other ranks. */
  @Override
  public void podLost(int pod) {
    lostPod = pod;
    ranks.podLost(pod);
  }

  /** Calls outlive the command only in a grace period, in which ranks may be saving their work. */
  @Override
  public boolean anyAlive() {
    return (plan.pod() == 0 && own != null)
        || explaining
        || ranks.isSaving()
        || (stopping && calls != null && calls.anyOpen());
  }

  @Override
  public void signal(Signal signal) {
    stopping |= signal == Signal.TERM || signal == Signal.INT;
    if (signal == Signal.TERM) {
      if (ranks.terminate(this::terminateAroundMpirun, this::endIfIdle)) {
        return;
      }
      cutOffLostPod();
    } else if (signal == Signal.KILL) {
      ranks.killRanks();
    }
    if (own != null) {
      own.signal(signal);
    }
    if (calls != null) {
      calls.signal(signal);
    }
  }

  @Override
  public List<String> lastOutputOf(int rank) {
    if (rank != Failure.NO_RANK) {
      return ranks.lastLines();
    }
    return tail == null ? List.of() : tail.lines();
  }

  /** With its ranks gone, mpirun ends by itself, and more quietly than by a signal. */
  private void terminateAroundMpirun() {
    cutOffLostPod();
    List<ProcessHandle> spared = new ArrayList<>();
    if (own != null) {
      ProcessHandle.of(own.pid()).ifPresent(command -> terminateSparing(command, spared));
    }
    loop.after(
        MPIRUN_END_TIME,
        () -> {
          spared.forEach(ProcessHandle::destroy);
          Objects.requireNonNull(calls).signal(Signal.TERM);
        });
  }

  private static void terminateSparing(ProcessHandle process, List<ProcessHandle> launchers) {
    if (ProcessStat.of((int) process.pid())
        .filter(it -> LaunchedRank.isLauncher(it.name()))
        .isPresent()) {
      launchers.add(process);
    } else {
      List<ProcessHandle> started = process.children().toList();
      process.destroy();
      started.forEach(child -> terminateSparing(child, launchers));
    }
  }

  private void cutOffLostPod() {
    if (calls != null && lostPod >= 0) {
      calls.lose(lostPod);
    }
  }

  private boolean startLauncher(Command command) {
    try {
      RankLibrary.requireBuilt(command.environment());
      tail = spawn(command, this::launcherExited);
      return true;
    } catch (SpawnException e) {
      fail(Kind.EXITED, e.status(), String.valueOf(e.getMessage()));
      return false;
    }
  }

  private void launcherExited(Exit exit) {
    Failure ofCommand =
        new Failure(Kind.EXITED, 0, Failure.NO_RANK, exit.status(), exit.describe());
    if (exit.status() != 0 && !stopping && ranks.sawRanks()) {
      explaining = true;
      var _ = Objects.requireNonNull(tail).finalText(OUTPUT_DRAIN_TIME);
      ranks.explain(
          exit,
          ofRank -> {
            explaining = false;
            events.failed(ofRank.orElse(ofCommand));
            endIfIdle();
          });
    } else if (exit.status() != 0) {
      events.failed(ofCommand);
    }
    endIfIdle();
  }

  private void endIfIdle() {
    if (!anyAlive()) {
      events.allEnded();
    }
  }

  private void startWorker(WorkerCommand command, MpirunCommands commands) {
    if (command.isOnlySshd()) {
      return;
    }
    try {
      var _ = spawn(commands.own(command.withStandIn(mpirun.folder().sshd())), this::workerExited);
      settingUp = command.startsSshd();
      loop.after(LONG_SET_UP, this::explainWait);
    } catch (SpawnException e) {
      warner.accept("pod " + plan.pod() + " goes on without its own command: " + e.getMessage());
    }
  }

  private void explainWait() {
    if (settingUp) {
      warner.accept(
          "pod " + plan.pod() + " takes no commands until its own command starts sshd, or ends");
    }
  }

  private void workerExited(Exit exit) {
    if (exit.status() != 0 && !stopping) {
      warner.accept(
          "pod " + plan.pod() + "'s own command " + exit.describe() + "; the pod goes on");
    }
    endSetUp();
  }

  private void endSetUp() {
    settingUp = false;
    awaitingSetUp.forEach(Runnable::run);
    awaitingSetUp.clear();
  }

  private Tail spawn(Command command, Consumer<Exit> onExit) {
    Consumer<Exit> exited =
        exit -> {
          own = null;
          onExit.accept(exit);
        };
    own = children.spawn(command, plan.pod() == 0, exit -> loop.post(() -> exited.accept(exit)));
    return plan.pod() == 0
        ? console.relayAndRead(own, ranks::commandWrote)
        : console.relay(own, "");
  }

  /** One of the lines that {@link PodFolder} lists. */
  private void serve(String request) {
    String[] parts = request.split(" ", 2);
    String rest = parts.length > 1 ? parts[1] : "";
    switch (parts[0]) {
      case "call" -> {
        if (rest.matches("[0-9]+")) {
          ranks.expectRanks();
          Objects.requireNonNull(calls).place(mpirun.folder().calls().resolve(rest));
        }
      }
      case "sshd" -> endSetUp();
      case "transport" -> events.usesTransport(rest);
      case "warning" -> warner.accept(rest);
      default -> {} // No script of Rankwire's wrote it.
    }
  }

  private void answerProbes(int port) {
    try {
      ProbePort.open(port);
    } catch (IOException | IllegalArgumentException e) {
      warner.accept("cannot answer probes on port " + port + ": " + e.getMessage());
    }
  }

  private void fail(Kind kind, int status, String cause) {
    events.failed(new Failure(kind, plan.pod(), Failure.NO_RANK, status, cause));
  }

  private final class Answerer implements Calls.Pod {
    private final Hosts hosts;
    private final MpirunCommands commands;

    Answerer(Hosts hosts, MpirunCommands commands) {
      this.hosts = hosts;
      this.commands = commands;
    }

    @Override
    public int podNamed(String host) {
      return hosts
          .find(host)
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      host + " is not a pod of this job. $RANKWIRE_HOSTFILE lists its hosts."));
    }

    @Override
    public Command commandFor(List<String> words, boolean direct, int caller) {
      if (direct) {
        return commands.direct(words);
      }
      if (words.stream().anyMatch(word -> DAEMON.matcher(word).find())) {
        ranks.expectRanks();
        events.usesTransport(Reports.EXTERNAL_TRANSPORT);
      }
      if (commands.confusesOpenMpi5(words)) {
        warner.accept(
            "two pods share a node's network and host name, so Open MPI 5 cannot tell them apart"
                + " and MPI_Init fails. Keep the pods on different nodes, or drop hostNetwork.");
      }
      return commands.inShell(words, hosts.get(caller));
    }

    @Override
    public void whenSetUp(Runnable action) {
      if (settingUp) {
        awaitingSetUp.add(action);
      } else {
        action.run();
      }
    }

    @Override
    public void callEnded() {
      if (stopping) {
        endIfIdle();
      }
    }
  }
}

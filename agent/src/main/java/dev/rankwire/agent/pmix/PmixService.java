package dev.rankwire.agent.pmix;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.output.Console;
import dev.rankwire.agent.pmi.PmiSession;
import dev.rankwire.agent.pmi.PodKeys;
import dev.rankwire.agent.pmix.PmixHost.Client;
import dev.rankwire.agent.process.Children;
import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.agent.process.Readers;
import dev.rankwire.agent.process.SpawnException;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.RankIdentity;
import dev.rankwire.os.Errno;
import dev.rankwire.os.Loopback;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Failure;
import dev.rankwire.pmi.protocol.PmixMessage;
import dev.rankwire.pmi.protocol.PmixMessage.Finalize;
import dev.rankwire.pmi.protocol.PmixMessage.LocalRank;
import dev.rankwire.pmi.protocol.PmixMessage.Namespace;
import dev.rankwire.pmi.protocol.PmixMessage.Registered;
import dev.rankwire.pmi.protocol.PmixMessage.Request;
import dev.rankwire.pmi.protocol.PmixNames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Offers PMIx to a pod's ranks. Until one of them calls, that is only a listening socket, so a job
 * that speaks PMI pays for nothing else. The first call starts the server, and each is then relayed
 * to the library's own port, which cannot be known sooner.
 */
public final class PmixService {
  private final PodPlan plan;
  private final @Nullable Credential credential;
  private final EventLoop loop;
  private final Children children;
  private final Console console;
  private final Consumer<Failure> onFailure;

  /** The groups that the server has yet to hear of. The job's first ranks are the first. */
  private final Map<PodKeys, List<Client>> unregistered = new LinkedHashMap<>();

  private @Nullable PmixNames names;
  private @Nullable Session session;

  /** Negative if the loopback interface is down, where no PMIx client could connect. */
  private int listener = -1;

  private int port;
  private int ranks;

  /** For a program that is plainly Open MPI's, the server starts while the pods still meet. */
  public PmixService(
      PodPlan plan,
      @Nullable Credential credential,
      EventLoop loop,
      Children children,
      Console console,
      Consumer<Failure> onFailure) {
    this.plan = plan;
    this.credential = credential;
    this.loop = loop;
    this.children = children;
    this.console = console;
    this.onFailure = onFailure;
    if (!plan.startsJava() && OpenMpiPrograms.isOne(plan.programs().getFirst().command())) {
      loop.post(this::startServer);
    }
  }

  /**
   * Makes a rank known that is about to start, and adds to its variables. All of a group's ranks
   * must be added in one turn of the loop.
   */
  public void add(
      PodKeys group,
      RankIdentity rank,
      int program,
      BitSet cpus,
      PmiSession pmi,
      Map<String, String> variables) {
    if (ranks == 0) {
      listen();
    }
    StringJoiner list = new StringJoiner(",");
    for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
      list.add(Integer.toString(cpu));
    }
    unregistered
        .computeIfAbsent(group, _ -> new ArrayList<>())
        .add(new Client(new LocalRank(rank.rank(), program, ranks++, list.toString()), pmi));
    PmixVariables.set(variables, names(), port, group.group().number(), rank);
    if (plan.address().startsWith("127.")) {
      PmixVariables.keepOnLoopback(variables);
    }
  }

  /** After the ranks have ended. */
  public void close() {
    if (session != null) {
      session.server.kill();
      PodFiles.remove(names().folder());
    }
  }

  private PmixNames names() {
    if (names == null) {
      names = PodFiles.namesOf(plan, credential);
    }
    return names;
  }

  private void listen() {
    listener = Loopback.listen();
    if (listener >= 0) {
      port = Loopback.portOf(listener);
      awaitCall();
    }
  }

  private void awaitCall() {
    Readers.whenReadable(new Descriptor(listener), () -> loop.post(this::called));
  }

  /** After a failure nobody else is let in, and the ranks that wait are killed with the attempt. */
  private void called() {
    startServer();
    if (session != null) {
      session.admitCaller();
    }
  }

  private void startServer() {
    if (session == null) {
      try {
        PodFiles.create(names().folder());
        session = new Session();
      } catch (SpawnException e) {
        fail(e.status(), "cannot start its PMIx server: " + e.getMessage());
      }
    }
  }

  private void fail(int status, String cause) {
    onFailure.accept(new Failure(Failure.Kind.AGENT, plan.pod(), Failure.NO_RANK, status, cause));
  }

  /** The running server, and the connections to it. */
  private final class Session implements ServerProcess.Listener {
    final ServerProcess server =
        new ServerProcess(
            ServerProcess.commandOf(
                names(), plan.shape().pods(), plan.programs().getFirst().command().environment()),
            loop,
            children,
            console,
            this);
    @Nullable PmixHost host;

    /** Callers wait in the listener's queue while the server may not know their group. */
    boolean callersWait;

    int unanswered;
    int serverPort;

    /** How many more ranks have finalized than have hung up. */
    int finalized;

    void register(PodKeys group, List<Client> clients) {
      if (host == null) {
        int pods = plan.shape().pods();
        host = new PmixHost(loop, plan.pod(), pods, group, this::send, cause -> fail(1, cause));
      }
      host.add(group, clients);
    }

    void send(PmixMessage message) {
      unanswered += message instanceof Namespace ? 1 : 0;
      server.send(message);
    }

    /** One at a time, since the next may be of a group that has started meanwhile. */
    void admitCaller() {
      unregistered.forEach(this::register);
      unregistered.clear();
      callersWait = unanswered > 0;
      if (callersWait) {
        return;
      }
      int caller = Loopback.accept(listener);
      if (caller >= 0) {
        // The library waits for a caller's first message on its only thread, with no time-out.
        Descriptor rank = new Descriptor(caller);
        Readers.whenReadable(rank, () -> loop.post(() -> relay(rank)));
      } else if (caller != -Errno.EAGAIN) {
        cannotConnect(caller);
        return;
      }
      awaitCall();
    }

    /** A refusal means that the server has died, and its exit says how. */
    void relay(Descriptor rank) {
      int onward = Loopback.connect(serverPort);
      if (onward >= 0) {
        Relay relay = new Relay(loop, rank, new Descriptor(onward));
        relay.start(() -> hungUp(relay));
      } else if (onward != -Errno.ECONNREFUSED) {
        cannotConnect(onward);
      }
    }

    void cannotConnect(int result) {
      fail(1, "cannot connect a rank to its PMIx server: " + Errno.describe(-result));
    }

    /**
     * If the server heard that a rank had gone without finalizing, it would make the others abort,
     * even in a grace period in which they are saving their work. It must hear of a caller that has
     * left in the middle of its first message.
     */
    void hungUp(Relay relay) {
      if (!relay.isAnswered()) {
        relay.hangUp();
      } else if (finalized > 0 && relay.isOpen()) {
        finalized--;
        relay.hangUp();
      }
    }

    @Override
    public void received(PmixMessage message) {
      if (message instanceof Registered registered) {
        serverPort = registered.port();
        if (--unanswered == 0 && callersWait) {
          admitCaller();
        }
        return;
      }
      if (message instanceof Request request && request.operation() instanceof Finalize) {
        finalized++;
      }
      Objects.requireNonNull(host).accept(message);
    }

    @Override
    public void failed(int status, String cause) {
      fail(status, cause);
    }
  }
}

package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.socket.Connector;
import dev.rankwire.runtime.transport.verbs.rail.CloseStack;
import dev.rankwire.runtime.transport.verbs.rail.ConnectionBudget;
import dev.rankwire.runtime.transport.verbs.rail.LinkSize;
import dev.rankwire.runtime.transport.verbs.rail.RailAddresses;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Starts a {@link ConnectionSetup} on each authenticated socket, and queues their events for the
 * thread that polls.
 */
public final class ConnectionSetups implements AutoCloseable {
  private static final String VERDICTS_KEY = "rankwire-verbs-paths-";

  final int rank;
  final Rails rails;
  final ConnectionBudget connections;
  final SetupThreads threads;
  final PathVerdicts verdicts;
  final ProbePermits permits;

  private final CloseStack resources = new CloseStack();
  private final RailAddresses railAddresses;

  /** Set-ups wait for this, so that none probes what the pod's other ranks know. */
  private final CompletableFuture<Void> verdictsShared = new CompletableFuture<>();

  private final TransportContext context;
  private final Runnable wake;
  private final Queue<ConnectionSetup> started = new ConcurrentLinkedQueue<>();
  private final Queue<LinkEvent> events = new ConcurrentLinkedQueue<>();

  /** Each peer's first event that is {@code Ready} or {@code Ended}. */
  private final Map<Integer, CompletableFuture<LinkEvent>> outcomes = new ConcurrentHashMap<>();

  private final Connector connector;

  /** With {@code collective}, nothing connects until {@link #shareVerdicts} has been called. */
  public ConnectionSetups(
      String transport, TransportContext context, Rails rails, Runnable wake, boolean collective) {
    this.rank = context.bootstrap().rank();
    this.context = context;
    this.rails = rails;
    this.railAddresses = new RailAddresses(rails);
    this.wake = wake;
    try {
      this.connections =
          new ConnectionBudget(
              rails, context.bootstrap().size() - 1, context.bootstrap().ranksInPod().length);
      this.threads = resources.add(new SetupThreads());
      this.verdicts = resources.add(new PathVerdicts());
      this.permits = new ProbePermits(rails, threads.steps);
      if (!collective) {
        verdictsShared.complete(null);
      } else if (rank == firstInPod()) {
        context.bootstrap().put(VERDICTS_KEY + rank, verdicts.address());
      }
      this.connector = new Connector(transport, context, this::takeSocket);
    } catch (TransportException e) {
      resources.close();
      throw e;
    }
  }

  /** After the fence that follows the opening of every rank's transport. */
  public void shareVerdicts() {
    if (!verdictsShared.isDone() && rank != firstInPod()) {
      String address = context.bootstrap().get(VERDICTS_KEY + firstInPod());
      if (address != null) {
        verdicts.useTableAt(address);
      }
    }
    verdictsShared.complete(null);
  }

  public String address() {
    return connector.address();
  }

  /** True at exactly one end of each link. */
  boolean isBefore(int peer) {
    return context.isBefore(rank, peer);
  }

  public void connect(int peer) {
    connector.connect(peer);
  }

  /**
   * Connects, and waits for the outcome. The peer need not poll.
   *
   * @throws TransportException if the peer is out of reach
   */
  public void connectAndWait(int peer) {
    connect(peer);
    if (outcome(peer).join() instanceof LinkEvent.Ended ended) {
      throw new TransportException(ended.cause());
    }
  }

  public @Nullable LinkEvent poll() {
    return events.poll();
  }

  Hello newHello(LinkSize size) {
    return new Hello(
        size,
        connections.needsDatagrams(),
        connections.window(LinkSize.FULL),
        connections.window(LinkSize.SMALL),
        railAddresses.current());
  }

  Duration connectTimeout() {
    return Duration.ofSeconds(context.registry().number(Setting.CONNECT_TIMEOUT_SECONDS));
  }

  void publish(LinkEvent event) {
    events.add(event);
    if (event instanceof LinkEvent.Ready || event instanceof LinkEvent.Ended) {
      outcome(event.peer()).complete(event);
    }
    wake.run();
  }

  /** A description of a failure that reads correctly at both ends. */
  public String describe(int peer, String cause) {
    return "the RDMA link between rank " + rank + " and rank " + peer + " failed: " + cause;
  }

  /** Events that are still queued may hold lanes, so poll them afterwards. */
  @Override
  public void close() {
    connector.close();
    List<CompletableFuture<Void>> stopping = started.stream().map(ConnectionSetup::stop).toList();
    verdictsShared.complete(null);
    stopping.forEach(CompletableFuture::join);
    resources.close();
  }

  private int firstInPod() {
    return context.bootstrap().ranksInPod()[0];
  }

  private CompletableFuture<LinkEvent> outcome(int peer) {
    return outcomes.computeIfAbsent(peer, _ -> new CompletableFuture<>());
  }

  /**
   * The connector calls this under the lock that its close takes, so no set-up starts after that.
   */
  private void takeSocket() {
    Connector.Outcome outcome = connector.poll();
    if (outcome instanceof Connector.Connected connected) {
      ConnectionSetup setup =
          new ConnectionSetup(
              this, connected.peer(), new OutOfBandChannel(connected.channel(), threads));
      started.add(setup);
      setup.start(verdictsShared);
    } else if (outcome instanceof Connector.Unreachable(int peer, String cause)) {
      publish(new LinkEvent.Ended(peer, describe(peer, cause)));
    }
  }
}

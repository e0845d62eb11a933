package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.socket.Connector;
import dev.rankwire.runtime.transport.verbs.rail.ConnectionBudget;
import dev.rankwire.runtime.transport.verbs.rail.LinkSize;
import dev.rankwire.runtime.transport.verbs.rail.RailAddress;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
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
  final int rank;
  final Rails rails;
  final ConnectionBudget connections;
  final IdleSocketSelector idleSockets = new IdleSocketSelector();

  private final List<RailAddress> railAddresses;
  private final TransportContext context;
  private final Runnable wake;
  private final Queue<ConnectionSetup> started = new ConcurrentLinkedQueue<>();
  private final Queue<LinkEvent> events = new ConcurrentLinkedQueue<>();

  /** Each peer's first event that is {@code Ready} or {@code Ended}. */
  private final Map<Integer, CompletableFuture<LinkEvent>> outcomes = new ConcurrentHashMap<>();

  private final Connector connector;

  public ConnectionSetups(String transport, TransportContext context, Rails rails, Runnable wake) {
    this.rank = context.bootstrap().rank();
    this.context = context;
    this.rails = rails;
    this.railAddresses = rails.all().stream().map(RailAddress::of).toList();
    this.wake = wake;
    try {
      this.connections =
          new ConnectionBudget(
              rails, context.bootstrap().size() - 1, context.bootstrap().ranksInPod().length);
      this.connector = new Connector(transport, context, this::takeSocket);
    } catch (TransportException e) {
      idleSockets.close();
      throw e;
    }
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
        size, connections.window(LinkSize.FULL), connections.window(LinkSize.SMALL), railAddresses);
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
    idleSockets.close();
    started.forEach(ConnectionSetup::stop);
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
          new ConnectionSetup(this, connected.peer(), new OutOfBandChannel(connected.channel()));
      started.add(setup);
      setup.start();
    } else if (outcome instanceof Connector.Unreachable(int peer, String cause)) {
      publish(new LinkEvent.Ended(peer, describe(peer, cause)));
    }
  }
}

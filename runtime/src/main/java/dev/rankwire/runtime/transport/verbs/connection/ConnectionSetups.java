package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import dev.rankwire.runtime.transport.socket.Connector;
import dev.rankwire.runtime.transport.verbs.VerbsTransport;
import dev.rankwire.runtime.transport.verbs.rail.Rails;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Starts a session on each proven socket, and queues their events for the thread that polls. */
public final class ConnectionSetups implements AutoCloseable {
  final int rank;
  final Rails rails;
  final IdleSocketSelector watch = new IdleSocketSelector();

  private final List<Hello.RailCard> cards;
  private final TransportContext context;
  private final Runnable wake;
  private final Semaphore connectionsLeft;
  private final Queue<ConnectionSetup> started = new ConcurrentLinkedQueue<>();
  private final Queue<LinkEvent> events = new ConcurrentLinkedQueue<>();

  /** Each peer's first event that is {@code Ready} or {@code Ended}. */
  private final Map<Integer, CompletableFuture<LinkEvent>> outcomes = new ConcurrentHashMap<>();

  private final Connector connector;

  public ConnectionSetups(TransportContext context, Rails rails, Runnable wake) {
    this.rank = context.bootstrap().rank();
    this.context = context;
    this.rails = rails;
    this.cards = rails.all().stream().map(Hello.RailCard::of).toList();
    this.wake = wake;
    this.connectionsLeft =
        new Semaphore((int) context.registry().number(Setting.VERBS_CONNECTED_PEERS));
    try {
      this.connector = new Connector(VerbsTransport.NAME, context, this::takeSocket);
    } catch (TransportException e) {
      watch.close();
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

  /** Takes one of the rank's reliable connections, if any is left. */
  Hello newHello() {
    return new Hello(connectionsLeft.tryAcquire(), rails.plan().window(), cards);
  }

  void cancelConnection(Hello own) {
    if (own.takesConnection()) {
      connectionsLeft.release();
    }
  }

  void publish(LinkEvent event) {
    events.add(event);
    if (event instanceof LinkEvent.Ready || event instanceof LinkEvent.Ended) {
      outcome(event.peer()).complete(event);
    }
    wake.run();
  }

  /** A failure in words that suit both ends. */
  public String describe(int peer, String cause) {
    return "the RDMA link between rank " + rank + " and rank " + peer + " failed: " + cause;
  }

  /** Events that are still queued may hold lanes, so poll them afterwards. */
  @Override
  public void close() {
    connector.close();
    watch.close();
    started.forEach(ConnectionSetup::stop);
  }

  private CompletableFuture<LinkEvent> outcome(int peer) {
    return outcomes.computeIfAbsent(peer, _ -> new CompletableFuture<>());
  }

  /** The connector calls this under the lock that its close takes, so no session starts late. */
  private void takeSocket() {
    Connector.Outcome outcome = connector.poll();
    if (outcome instanceof Connector.Connected connected) {
      ConnectionSetup session =
          new ConnectionSetup(this, connected.peer(), new OutOfBandChannel(connected.channel()));
      started.add(session);
      session.start();
    } else if (outcome instanceof Connector.Unreachable(int peer, String cause)) {
      publish(new LinkEvent.Ended(peer, describe(peer, cause)));
    }
  }
}

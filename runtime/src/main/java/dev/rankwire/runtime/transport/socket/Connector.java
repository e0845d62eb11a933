package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens at most one authenticated socket to each peer. It connects and accepts on threads of its
 * own, so a rank that is busy computing still accepts, and no client can delay the rank.
 *
 * <p>If a client is paused during the handshake, the server times out and closes the socket. The
 * client then connects again.
 *
 * <p>When two ranks connect to each other at once, the lower rank's connection is kept. So after
 * the handshake the server sends one byte: {@link #ACCEPTED}, {@link #CROSSED} or {@link
 * #DUPLICATE}.
 */
public final class Connector implements AutoCloseable {
  /** The result of connecting, whichever end began. Each peer has at most one. */
  public sealed interface Outcome {}

  /** A non-blocking socket, which now belongs to whoever took this outcome. */
  public record Connected(int peer, SocketChannel channel) implements Outcome {}

  /** This rank has given up connecting to the peer. */
  public record Unreachable(int peer, String cause) implements Outcome {}

  private enum State {
    CONNECTING,
    /** The peer has its outcome. */
    FINISHED
  }

  /** The server keeps this socket. */
  static final int ACCEPTED = 1;

  /** The server is connecting to the client too, and that connection is the one to keep. */
  static final int CROSSED = 0;

  /** The server already has its outcome for this client, and will not connect to it. */
  static final int DUPLICATE = 2;

  /** Connections being opened at once. Further ones, at most one for each peer, are queued. */
  private static final int MAX_CONNECTING = 64;

  /** How long to wait for a crossing connection, before asking the peer whether it still comes. */
  private static final long CROSSED_WAIT_MILLIS = 1000;

  private final String transport;
  private final String keyPrefix;
  private final String ownAddress;
  private final TransportContext context;
  private final Bootstrap bootstrap;
  private final Registry registry;
  private final Handshake handshake;
  private final Runnable onOutcome;
  private final Listener listener;
  private final Map<Integer, State> states = new HashMap<>();
  private final Set<SocketChannel> inHandshake = ConcurrentHashMap.newKeySet();
  private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
  private final ReusedThreads clients = new ReusedThreads("rankwire-handshake", MAX_CONNECTING);

  /** Guarded by {@code states}. */
  private boolean closed;

  /**
   * Listens on an ephemeral port, and publishes it under the transport's name.
   *
   * @param onOutcome run on the connector's threads after each outcome, to end a blocking wait
   */
  public Connector(String transport, TransportContext context, Runnable onOutcome) {
    this.transport = transport;
    this.context = context;
    this.keyPrefix = "rankwire-" + transport + "-socket-";
    this.bootstrap = context.bootstrap();
    this.registry = context.registry();
    this.handshake = new Handshake(context.secret(), bootstrap.rank(), context.remoteGroups());
    this.onOutcome = onOutcome;
    try {
      listener = new Listener(LocalAddress.choose(bootstrap, registry));
      ownAddress = listener.address();
      bootstrap.put(keyPrefix + bootstrap.rank(), ownAddress);
    } catch (IOException e) {
      throw new TransportException(
          "cannot listen for other ranks: "
              + e.getMessage()
              + ". "
              + OpenFileLimit.adviceOr("Set RANKWIRE_ADDRESS to an address of this pod."),
          e);
    }
    listener.start("rankwire-" + transport + "-listener", new Server());
  }

  public String address() {
    return ownAddress;
  }

  /** Starts to connect to a peer, unless either end has done so already. */
  public void connect(int peer) {
    synchronized (states) {
      if (states.putIfAbsent(peer, State.CONNECTING) != null) {
        return;
      }
    }
    String published =
        context.remoteGroups().includes(peer)
            ? context.remoteGroups().addressOf(peer).addresses().get(transport)
            : bootstrap.get(keyPrefix + peer);
    if (published == null) {
      giveUp(peer, "it published no address. Give every rank the same RANKWIRE_TRANSPORTS.");
      return;
    }
    InetSocketAddress address = LocalAddress.parse(published);
    clients.execute(() -> connectUntilFinished(peer, address));
  }

  /** The next outcome, or null. It makes no system call. */
  public @Nullable Outcome poll() {
    return outcomes.poll();
  }

  @Override
  public void close() {
    synchronized (states) {
      closed = true;
      states.notifyAll();
    }
    listener.close();
    clients.close();
    inHandshake.forEach(Sockets::closeQuietly);
    for (Outcome outcome = poll(); outcome != null; outcome = poll()) {
      if (outcome instanceof Connected connected) {
        Sockets.closeQuietly(connected.channel());
      }
    }
  }

  private Duration timeout() {
    return Duration.ofSeconds(registry.number(Setting.CONNECT_TIMEOUT_SECONDS));
  }

  private void connectUntilFinished(int peer, InetSocketAddress address) {
    try {
      // The peer may die before its crossing connection arrives. Only connecting again shows that.
      while (isConnecting(peer) && connectWithRetries(peer, address) == CROSSED) {
        awaitOutcome(peer);
      }
      giveUp(peer, "its own connection to this rank has failed");
    } catch (IOException e) {
      String advice =
          OpenFileLimit.adviceOr(
              "Check that network policies let the job's pods reach each other.");
      giveUp(peer, cannotConnect(address, e.getMessage(), advice));
    } catch (InterruptedException | RuntimeException | Error e) {
      // The first handshake reads the JDK's security files, which takes a descriptor too.
      giveUp(peer, cannotConnect(address, e.toString(), OpenFileLimit.adviceOr("")));
    }
  }

  private static String cannotConnect(
      InetSocketAddress address, @Nullable String cause, String advice) {
    return "cannot connect to %s port %d: %s. %s"
        .formatted(address.getHostString(), address.getPort(), cause, advice)
        .strip();
  }

  /** Returns the server's reply. */
  private int connectWithRetries(int peer, InetSocketAddress address) throws IOException {
    RetryBudget tries = new RetryBudget(timeout());
    while (true) {
      try {
        return connectOnce(peer, address, tries.millisPerTry());
      } catch (IOException e) {
        if (e instanceof ProtocolException || !tries.awaitNext() || !isConnecting(peer)) {
          throw e;
        }
      }
    }
  }

  private int connectOnce(int peer, InetSocketAddress address, int timeoutMillis)
      throws IOException {
    SocketChannel channel = SocketChannel.open();
    inHandshake.add(channel);
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.socket().connect(address, timeoutMillis);
      // No time-out from here on: the peer's kernel has answered, and its JVM may be paused.
      handshake.asClient(channel.socket(), peer);
      int reply = Handshake.read(channel.socket(), 1)[0];
      if (reply == ACCEPTED) {
        handOver(peer, channel);
      }
      return reply;
    } finally {
      closeUnlessHandedOver(channel);
    }
  }

  private boolean isConnecting(int peer) {
    synchronized (states) {
      return !closed && states.get(peer) == State.CONNECTING;
    }
  }

  private void awaitOutcome(int peer) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CROSSED_WAIT_MILLIS);
    synchronized (states) {
      while (isConnecting(peer) && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(states, deadline - System.nanoTime());
      }
    }
  }

  private void handOver(int peer, SocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    synchronized (states) {
      if (finish(peer, new Connected(peer, channel))) {
        inHandshake.remove(channel);
      }
    }
  }

  /** Does nothing if the peer already has its outcome. */
  private void giveUp(int peer, String cause) {
    finish(peer, new Unreachable(peer, cause));
  }

  private boolean finish(int peer, Outcome outcome) {
    synchronized (states) {
      if (closed || states.put(peer, State.FINISHED) == State.FINISHED) {
        return false;
      }
      outcomes.add(outcome);
      onOutcome.run();
      states.notifyAll();
      return true;
    }
  }

  private void closeUnlessHandedOver(SocketChannel channel) {
    if (inHandshake.remove(channel)) {
      Sockets.closeQuietly(channel);
    }
  }

  private final class Server implements Listener.Handler {
    @Override
    public void onConnection(SocketChannel channel) {
      inHandshake.add(channel);
      try {
        int peer = handshake.asServer(channel.socket());
        synchronized (states) {
          if (closed) {
            return; // The kernel lets an accept that was under way take one more client.
          }
          int reply = replyTo(peer);
          channel.socket().getOutputStream().write(reply);
          if (reply == ACCEPTED) {
            handOver(peer, channel);
          }
        }
      } catch (IOException e) {
        synchronized (states) {
          registry.add(Counter.REFUSED_CONNECTIONS, 1);
        }
      } finally {
        closeUnlessHandedOver(channel);
      }
    }

    @Override
    public Duration acceptTimeout() {
      return timeout();
    }

    @Override
    public void onAcceptFailure(String cause) {
      bootstrap.abort(1, "cannot accept another rank's connection: " + cause);
    }

    private int replyTo(int peer) {
      return switch (states.get(peer)) {
        case null -> ACCEPTED;
        case CONNECTING -> context.isBefore(peer, bootstrap.rank()) ? ACCEPTED : CROSSED;
        case FINISHED -> DUPLICATE;
      };
    }
  }
}

package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.Bootstrap;
import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.registry.Registry;
import dev.rankwire.runtime.registry.Setting;
import dev.rankwire.runtime.transport.TransportContext;
import dev.rankwire.runtime.transport.TransportException;
import java.io.Closeable;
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
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens at most one proven socket to each peer. Its own threads call and answer, so a peer that is
 * busy computing still answers, and a stranger never delays the rank. They are not virtual, because
 * the program's own virtual threads may keep every carrier.
 *
 * <p>A caller that is paused in the handshake looks like a stranger, and is dropped. It calls
 * again.
 *
 * <p>When two ranks call each other at once, the lower rank's call is kept: after the handshake the
 * callee sends one byte that says whether it keeps this socket.
 */
public final class Connector implements AutoCloseable {
  /** What became of a call, by this rank or by the peer. Each peer has at most one. */
  public sealed interface Outcome {}

  /** A non-blocking socket, which now belongs to whoever took this outcome. */
  public record Connected(int peer, SocketChannel channel) implements Outcome {}

  /** This rank's call failed for good. */
  public record Unreachable(int peer, String cause) implements Outcome {}

  private enum State {
    CALLING,
    SETTLED
  }

  /** Calls made at once. Further ones, at most one for each peer, wait their turn. */
  private static final int MAX_CALLS = 64;

  private static final int STRANGER_TIMEOUT_MILLIS = 10_000;
  private static final int KEPT = 1;
  private static final int CROSSED = 0;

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
  private final ThreadFactory handshakers =
      Thread.ofPlatform().daemon().name("rankwire-handshake").factory();
  private final ThreadPoolExecutor calls =
      new ThreadPoolExecutor(
          MAX_CALLS, MAX_CALLS, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), handshakers);
  private volatile boolean closed;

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
    calls.allowCoreThreadTimeOut(true);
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
    Thread.ofPlatform().daemon().name("rankwire-" + transport + "-listener").start(this::listen);
  }

  public String address() {
    return ownAddress;
  }

  /** Starts to call a peer, unless a call in either direction has been made already. */
  public void connect(int peer) {
    synchronized (states) {
      if (states.putIfAbsent(peer, State.CALLING) != null) {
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
    calls.execute(() -> callUntilSettled(peer, address));
  }

  /** The next outcome, or null. It makes no system call. */
  public @Nullable Outcome poll() {
    return outcomes.poll();
  }

  @Override
  public void close() {
    synchronized (states) {
      closed = true;
    }
    discard(listener);
    inHandshake.forEach(Connector::discard);
    for (Outcome outcome = poll(); outcome != null; outcome = poll()) {
      if (outcome instanceof Connected connected) {
        discard(connected.channel());
      }
    }
  }

  /** Closes something whose failure to close changes nothing for the rank. */
  public static void discard(Closeable resource) {
    try {
      resource.close();
    } catch (IOException ignored) {
      // The descriptor is released even then.
    }
  }

  private void listen() {
    try {
      listener.serve(handshakers, this::answer, this::patience);
    } catch (IOException e) {
      bootstrap.abort(1, "cannot accept another rank's connection: " + e.getMessage());
    }
  }

  private Duration patience() {
    return Duration.ofSeconds(registry.number(Setting.CONNECT_TIMEOUT_SECONDS));
  }

  private void answer(SocketChannel channel) {
    inHandshake.add(channel);
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.socket().setSoTimeout(STRANGER_TIMEOUT_MILLIS);
      int peer = handshake.answer(channel.socket());
      synchronized (states) {
        if (closed) {
          return; // The kernel lets an accept that was under way take one more caller.
        }
        State state = states.get(peer);
        boolean keep =
            state == null || (state == State.CALLING && context.isBefore(peer, bootstrap.rank()));
        channel.socket().getOutputStream().write(keep ? KEPT : CROSSED);
        if (keep) {
          handOver(peer, channel);
        }
      }
    } catch (IOException e) {
      synchronized (states) {
        registry.add(Counter.REFUSED_CONNECTIONS, 1);
      }
    } finally {
      discardUnlessHandedOver(channel);
    }
  }

  private void callUntilSettled(int peer, InetSocketAddress address) {
    RetryBudget tries = new RetryBudget(patience());
    while (!closed) {
      try {
        call(peer, address, tries.shareMillis());
        return;
      } catch (IOException e) {
        if (e instanceof ProtocolException || !tries.awaitNext()) {
          String advice =
              OpenFileLimit.adviceOr(
                  "Check that network policies let the job's pods reach each other.");
          giveUp(
              peer,
              "cannot connect to %s port %d: %s. %s"
                  .formatted(address.getHostString(), address.getPort(), e.getMessage(), advice));
          return;
        }
      }
    }
  }

  private void call(int peer, InetSocketAddress address, int timeoutMillis) throws IOException {
    SocketChannel channel = SocketChannel.open();
    inHandshake.add(channel);
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.socket().connect(address, timeoutMillis);
      // No time-out from here on: the peer's kernel has answered, and its JVM may be paused.
      handshake.call(channel.socket(), peer);
      if (Handshake.read(channel.socket(), 1)[0] == KEPT) {
        handOver(peer, channel);
      }
    } finally {
      discardUnlessHandedOver(channel);
    }
  }

  private void handOver(int peer, SocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    synchronized (states) {
      if (!closed && states.put(peer, State.SETTLED) != State.SETTLED) {
        inHandshake.remove(channel);
        outcomes.add(new Connected(peer, channel));
        onOutcome.run();
      }
    }
  }

  private void giveUp(int peer, String cause) {
    synchronized (states) {
      if (!closed && states.put(peer, State.SETTLED) != State.SETTLED) {
        outcomes.add(new Unreachable(peer, cause));
        onOutcome.run();
      }
    }
  }

  private void discardUnlessHandedOver(SocketChannel channel) {
    if (inHandshake.remove(channel)) {
      discard(channel);
    }
  }
}

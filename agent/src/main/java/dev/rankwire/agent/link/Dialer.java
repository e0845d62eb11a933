package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.agent.process.NetworkSockets;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.KeyShare;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLSocket;

/** Opens an agent's outgoing links, and tries for as long as it takes. */
public final class Dialer {
  private static final int CONNECT_MILLIS = 3000;
  private static final Duration MIN_BACKOFF = Duration.ofMillis(50);
  private static final Duration MAX_BACKOFF = Duration.ofSeconds(2);

  /** An operator replica that is not the leader refuses, so a few failures are normal. */
  private static final Duration WARN_AFTER = Duration.ofSeconds(5);

  /** Giving up on the server costs only a replay, so it is done sooner than on a pod. */
  private static final Duration SERVER_SILENCE = Duration.ofSeconds(20);

  /** A firewall that has forgotten one connection may let a new one through, in good time. */
  static final Duration LEADER_SILENCE = Duration.ofSeconds(15);

  private final PodIdentity identity;
  private final EventLoop loop;

  public Dialer(PodIdentity member, EventLoop loop) {
    this.identity = member;
    this.loop = loop;
  }

  /** Keeps a TLS link to the PMI server, and opens another whenever it breaks. */
  public void keepServerLink(
      Endpoint server, Link.Listener listener, Consumer<String> onUnreachable) {
    start(
        () -> {
          while (true) {
            dial(server, true, onUnreachable).serve(loop, listener);
            pause(MAX_BACKOFF.dividedBy(4));
          }
        });
  }

  /**
   * Sends the PMI server a question, on one connection after another, until a message comes that
   * {@code isAnswer} accepts. It needs no event loop, and leaves no connection or thread behind.
   *
   * @param limit for how long the server may be out of reach at a stretch
   * @return empty if it was for longer
   */
  public static Optional<LinkMessage> askServer(
      PodIdentity identity,
      Endpoint server,
      LinkMessage question,
      Predicate<LinkMessage> isAnswer,
      Duration limit) {
    long lastHeard = System.nanoTime();
    for (Duration pause = MIN_BACKOFF;
        System.nanoTime() - lastHeard < limit.toNanos();
        pause = longer(pause)) {
      Socket socket = NetworkSockets.open();
      try {
        socket.connect(new InetSocketAddress(server.host(), server.port()), CONNECT_MILLIS);
        Connection connection = authenticateToServer(identity, socket);
        try {
          return Optional.of(connection.ask(question, isAnswer));
        } finally {
          lastHeard = connection.lastHeardNanos();
          pause = MIN_BACKOFF;
        }
      } catch (IOException | ProtocolException e) {
        pause(pause);
      } finally {
        Connection.close(socket, Ending.CLOSED);
      }
    }
    return Optional.empty();
  }

  /**
   * Opens the link to pod 0, and resumes it over new connections until it is lost for good.
   *
   * @return hangs up, from the loop's own thread
   */
  public Runnable openLeaderLink(
      Endpoint leader, Link.Listener listener, Consumer<String> onUnreachable) {
    ResumingLink link = new ResumingLink(listener, loop);
    start(
        () -> {
          // Once pod 0 has been reached, either the link resumes or its loss is reported.
          for (Consumer<String> next = onUnreachable; !link.isClosed(); next = _ -> {}) {
            Connection connection = dial(leader, false, next);
            connection.serve(loop, link.listenerFor(connection));
            pause(MIN_BACKOFF);
          }
        });
    return () -> link.close("this agent has ended");
  }

  private static void start(Runnable task) {
    Thread.ofPlatform().daemon().name("dialer").start(task);
  }

  private Connection dial(Endpoint endpoint, boolean toServer, Consumer<String> onUnreachable) {
    long start = System.nanoTime();
    boolean warned = false;
    for (Duration pause = MIN_BACKOFF; ; pause = longer(pause)) {
      Socket socket = NetworkSockets.open();
      try {
        socket.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), CONNECT_MILLIS);
        return toServer ? authenticateToServer(identity, socket) : authenticateToLeader(socket);
      } catch (IOException | ProtocolException e) {
        // Pod 0 may have admitted this connection, and would take a plain close for a death.
        Connection.close(socket, Ending.RESET);
        if (e instanceof ConnectException && !warned) {
          pause =
              MIN_BACKOFF; // Being refused costs nothing, and the next call may find the leader.
        }
        if (!warned && System.nanoTime() - start > WARN_AFTER.toNanos()) {
          warned = true;
          String reason =
              e instanceof UnknownHostException ? "no such host" : Connection.reasonOf(e);
          loop.post(() -> onUnreachable.accept(endpoint + " (" + reason + ")"));
        }
      }
      pause(pause);
    }
  }

  private static Connection authenticateToServer(PodIdentity identity, Socket socket)
      throws IOException {
    SSLSocket tls = SessionBoundTrust.encrypt(socket);
    Connection connection =
        new Connection(socket, tls, LinkCodec.MAX_DOWNWARD_BYTES, SERVER_SILENCE);
    var _ =
        authenticate(
            identity,
            connection,
            hello(identity),
            SessionBoundTrust.bindingOf(tls),
            Handshake.VERSION);
    return connection;
  }

  private Connection authenticateToLeader(Socket socket) throws IOException {
    Connection connection =
        new Connection(socket, socket, LinkCodec.MAX_DOWNWARD_BYTES, LEADER_SILENCE);
    KeyShare share = new KeyShare();
    // An upgrade can leave an attempt with an older pod 0. That admits this pod, gets no message,
    // and so ends the attempt as a disruption, where it would else wait for the start-up time-out.
    Handshake handshake =
        authenticate(identity, connection, share.addTo(hello(identity)), new byte[0], 1);
    connection.encrypt(handshake.ciphers(Side.CALLER, share));
    return connection;
  }

  private static Hello hello(PodIdentity identity) {
    return Handshake.hello(identity.attempt(), identity.pod());
  }

  private static Handshake authenticate(
      PodIdentity identity, Connection connection, Hello hello, byte[] binding, int oldestVersion)
      throws IOException {
    connection.write(hello);
    if (!(connection.read() instanceof Challenge challenge)
        || challenge.version() < oldestVersion
        || challenge.version() > Handshake.VERSION) {
      throw new ProtocolException(
          "it does not speak version " + Handshake.VERSION + " of the protocol");
    }
    Handshake handshake = new Handshake(identity.credential(), hello, challenge, binding);
    connection.write(handshake.proofOf(Side.CALLER));
    handshake.verify(Side.ANSWERER, connection.read());
    return handshake;
  }

  private static Duration longer(Duration pause) {
    Duration longer = pause.multipliedBy(3).dividedBy(2);
    return longer.compareTo(MAX_BACKOFF) < 0 ? longer : MAX_BACKOFF;
  }

  /** A random part of it, so that a thousand agents do not all call again at once. */
  private static void pause(Duration longest) {
    LockSupport.parkNanos(
        ThreadLocalRandom.current().nextLong(longest.toNanos() / 2, longest.toNanos()));
  }
}

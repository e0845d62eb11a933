package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.link.Carrier.Ending;
import dev.rankwire.agent.process.OpenFileLimit;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.KeyShare;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;

/**
 * Pod 0's listener, which authenticates the other pods' connections and attaches each to that pod's
 * link.
 */
public final class LeaderAcceptor {
  private static final int MAX_UNAUTHENTICATED = 256;
  private static final int BACKLOG = 4096;

  private final PodIdentity identity;
  private final EventLoop loop;
  private final IntFunction<Link.Listener> listeners;
  private final Map<Integer, ResumingLink> links = new ConcurrentHashMap<>();
  private final KeyShare share = new KeyShare();
  private final Semaphore unauthenticated = new Semaphore(MAX_UNAUTHENTICATED);

  private LeaderAcceptor(PodIdentity member, EventLoop loop, IntFunction<Link.Listener> listeners) {
    this.identity = member;
    this.loop = loop;
    this.listeners = listeners;
  }

  /** Listens on a free port of {@code address}. {@code listeners} gives each pod's listener. */
  public static Endpoint open(
      String address, PodIdentity member, EventLoop loop, IntFunction<Link.Listener> listeners)
      throws IOException {
    OpenFileLimit.requireRoomForLinks(member.shape().pods() - 1L);
    ServerSocketChannel listener = ServerSocketChannel.open();
    listener.bind(new InetSocketAddress(InetAddress.getByName(address), 0), BACKLOG);
    AcceptLoop.start(listener, new LeaderAcceptor(member, loop, listeners)::accept);
    return new Endpoint(address, listener.socket().getLocalPort());
  }

  private void accept(Socket caller) {
    unauthenticated.acquireUninterruptibly();
    Thread.startVirtualThread(() -> answer(caller));
  }

  private void answer(Socket caller) {
    Connection connection;
    int pod;
    Thread deadline = Thread.startVirtualThread(() -> closeUnlessInterrupted(caller));
    try {
      connection =
          new Connection(caller, caller, LinkCodec.MAX_UPWARD_BYTES, ResumingLink.MAX_SILENCE);
      pod = authenticate(connection);
    } catch (IOException | ProtocolException e) {
      Connection.close(caller, Ending.CLOSED);
      return;
    } finally {
      deadline.interrupt();
      unauthenticated.release();
    }
    ResumingLink link =
        links.computeIfAbsent(pod, _ -> new ResumingLink(listeners.apply(pod), loop));
    connection.serve(loop, link.listenerFor(connection));
  }

  private static void closeUnlessInterrupted(Socket caller) {
    try {
      Thread.sleep(Handshake.TIME_LIMIT);
      Connection.close(caller, Ending.RESET);
    } catch (InterruptedException inTime) {
      // The handshake is over, one way or the other.
    }
  }

  private int authenticate(Connection connection) throws IOException {
    if (!(connection.read() instanceof Hello hello)
        || !hello.attempt().equals(identity.attempt())) {
      throw new ProtocolException("the caller is not of this attempt");
    }
    Challenge challenge = share.addTo(Handshake.challenge(hello, identity.shape()));
    connection.write(challenge);
    Handshake handshake = new Handshake(identity.credential(), hello, challenge, new byte[0]);
    handshake.verify(Side.CALLER, connection.read());
    if (hello.pod() == 0) {
      throw new ProtocolException("pod 0 is here already");
    }
    // The proof goes first: an agent of version 1, which cannot encrypt, then takes the close for a
    // lost link and ends the attempt as a disruption, where it would else call again for ever.
    connection.write(handshake.proofOf(Side.ANSWERER));
    connection.encrypt(handshake.ciphers(Side.ANSWERER, share));
    return hello.pod();
  }
}

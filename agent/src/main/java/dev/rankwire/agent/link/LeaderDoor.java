package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** Where pod 0 admits each other pod's agent, once. It closes when all are in. */
public final class LeaderDoor {
  /** How long a pod may be silent before it counts as lost. Its agent pings however busy it is. */
  static final Duration POD_SILENCE = Duration.ofSeconds(40);

  private static final int MAX_UNPROVEN = 256;
  private static final int BACKLOG = 4096;

  private final Membership member;
  private final EventLoop loop;
  private final IntFunction<Link.Listener> listeners;
  private final ServerSocket door;
  private final Set<Integer> admitted = ConcurrentHashMap.newKeySet();
  private final Semaphore unproven = new Semaphore(MAX_UNPROVEN);

  private LeaderDoor(
      Membership member, EventLoop loop, IntFunction<Link.Listener> listeners, ServerSocket door) {
    this.member = member;
    this.loop = loop;
    this.listeners = listeners;
    this.door = door;
  }

  /** Listens on a free port of {@code address}. {@code listeners} gives each pod's listener. */
  public static Endpoint open(
      String address, Membership member, EventLoop loop, IntFunction<Link.Listener> listeners)
      throws IOException {
    ServerSocket socket = new ServerSocket(0, BACKLOG, InetAddress.getByName(address));
    Thread.startVirtualThread(new LeaderDoor(member, loop, listeners, socket)::acceptAll);
    return new Endpoint(address, socket.getLocalPort());
  }

  private void acceptAll() {
    while (!door.isClosed()) {
      unproven.acquireUninterruptibly();
      try {
        Socket caller = door.accept();
        Thread.startVirtualThread(() -> answer(caller));
      } catch (IOException e) {
        // Closed, or out of descriptors for the moment.
        unproven.release();
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  private void answer(Socket caller) {
    Connection connection;
    int pod;
    Thread deadline = Thread.startVirtualThread(() -> closeUnlessInterrupted(caller));
    try {
      connection = new Connection(caller, LinkCodec.MAX_UPWARD_BYTES, POD_SILENCE);
      pod = prove(connection);
    } catch (IOException | ProtocolException e) {
      Connection.closeQuietly(caller);
      return;
    } finally {
      deadline.interrupt();
      unproven.release();
    }
    if (admitted.size() == member.shape().pods() - 1) {
      Connection.closeQuietly(door);
    }
    connection.serve(loop, listeners.apply(pod));
  }

  private static void closeUnlessInterrupted(Socket caller) {
    try {
      Thread.sleep(Handshake.TIME_LIMIT);
      Connection.closeQuietly(caller);
    } catch (InterruptedException inTime) {
      // The handshake is over, one way or the other.
    }
  }

  private int prove(Connection connection) throws IOException {
    if (!(connection.read() instanceof Hello hello) || !hello.attempt().equals(member.attempt())) {
      throw new ProtocolException("the caller is not of this attempt");
    }
    Challenge challenge = Handshake.challenge(hello, member.shape());
    connection.write(challenge);
    Handshake handshake = new Handshake(member.credential(), hello, challenge, new byte[0]);
    handshake.verify(Side.CALLER, connection.read());
    if (hello.pod() == 0 || !admitted.add(hello.pod())) {
      throw new ProtocolException("that pod is here already");
    }
    // Queued, so that a connection that breaks now is reported like any other loss of its pod.
    connection.send(handshake.proofOf(Side.ANSWERER));
    return hello.pod();
  }
}

package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.transport.JobSecret;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the leader of one group waits for that of another. Its name holds an address and a secret
 * of its own, which both ends prove by the {@link Handshake}: to know the name is to be invited.
 *
 * <pre>rankwire:ADDRESS/PORT/SECRET</pre>
 */
public final class ListeningPort implements AutoCloseable {
  private static final Pattern NAME =
      Pattern.compile("rankwire:([0-9A-Za-z.:%_-]{1,80}/[0-9]{1,5})/([0-9a-f]{80})");

  /** Callers that are unproven or wait for an accept. Further ones wait in the kernel's backlog. */
  private static final int MAX_CALLERS = 256;

  private static final int BACKLOG = 4096;
  private static final int STRANGER_TIMEOUT_MILLIS = 10_000;
  private static final long RETRY_NANOS = Duration.ofMillis(100).toNanos();

  /** What the other end has for each step when it comes as the time runs out. */
  private static final Duration LEAST_FOR_ANSWER = Duration.ofSeconds(1);

  private static final Duration LEAST_FOR_MEETING = Duration.ofSeconds(10);

  /** The two ends take the parts of ranks 0 and 1 of a job of two. */
  private static final int OWNER = 0;

  private static final int CALLER = 1;

  private final JobSecret secret = JobSecret.draw();
  private final ServerSocket listener;
  private final Semaphore room = new Semaphore(MAX_CALLERS);
  private final Set<Socket> held = new HashSet<>();
  private final Queue<Socket> proven = new ArrayDeque<>();
  private String whyClosed = "it was closed";

  /** Why no caller can be taken at present, or null. */
  private @Nullable String obstacle;

  public ListeningPort(InetAddress address) throws IOException {
    listener = new ServerSocket(0, BACKLOG, address);
    Thread.ofPlatform().daemon().name("rankwire-port").start(this::listen);
  }

  public String name() {
    return "rankwire:" + LocalAddress.format(listener) + "/" + secret.format();
  }

  /** The name without its secret, for a message. */
  public static String describe(String name) {
    Matcher parts = NAME.matcher(name.strip());
    return parts.matches() ? "the port at " + parts.group(1) : "the port";
  }

  /**
   * Waits for a caller that is still there. Reads from its socket time out too.
   *
   * @throws IOException if the port is closed, or nobody calls in time
   */
  public Socket accept(Duration patience) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      Socket socket = nextProven(deadline);
      try {
        socket.setSoTimeout(millisUntil(deadline, LEAST_FOR_ANSWER));
        socket.getOutputStream().write(OWNER);
        Handshake.read(socket, 1);
        socket.setSoTimeout(millisUntil(deadline, LEAST_FOR_MEETING));
        return socket;
      } catch (SocketTimeoutException silent) {
        Connector.discard(socket);
        throw new SocketTimeoutException("a caller went silent, and the time ran out");
      } catch (IOException gaveUp) {
        Connector.discard(socket);
      }
    }
  }

  /**
   * Calls a port, and waits until its owner accepts.
   *
   * @param reach how long the network may take to answer at all
   */
  public static Socket call(String name, Duration reach, Duration patience) throws IOException {
    Matcher parts = NAME.matcher(name.strip());
    if (!parts.matches()) {
      throw new IOException("its name is not one that openPort gives");
    }
    long deadline = System.nanoTime() + patience.toNanos();
    for (int tries = 1; ; tries++) {
      Socket socket = new Socket();
      try {
        InetSocketAddress address = LocalAddress.parse(parts.group(1));
        socket.connect(address, Math.min(millisOf(reach), millisOf(patience)));
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(millisUntil(deadline, Duration.ZERO));
        new Handshake(JobSecret.parse(parts.group(2)), CALLER, 2).call(socket, OWNER);
        Handshake.read(socket, 1);
        socket.getOutputStream().write(CALLER);
        socket.setSoTimeout(millisUntil(deadline, LEAST_FOR_MEETING));
        return socket;
      } catch (IOException | IllegalArgumentException e) {
        // A caller that was paused in the handshake has been dropped as a stranger.
        boolean dropped =
            socket.isConnected() && (e instanceof EOFException || e instanceof SocketException);
        String cause = OpenFileLimit.explain(e);
        Connector.discard(socket);
        if (!dropped || tries == RetryBudget.FEWEST) {
          throw new IOException(cause, e);
        }
      }
    }
  }

  /** Turns away those who wait. Sockets that have been accepted stay open. */
  @Override
  public synchronized void close() {
    Connector.discard(listener);
    held.forEach(Connector::discard);
    room.release();
    notifyAll();
  }

  /** Closes it, and has an accept that still waits fail with this reason. */
  public synchronized void giveUp(String reason) {
    whyClosed = reason;
    close();
  }

  private synchronized Socket nextProven(long deadline) throws IOException, InterruptedException {
    while (listener.isClosed() || proven.isEmpty()) {
      long left = deadline - System.nanoTime();
      if (listener.isClosed()) {
        throw new SocketException(whyClosed);
      } else if (obstacle != null && held.isEmpty()) {
        throw new SocketException(obstacle);
      } else if (left <= 0) {
        throw new SocketTimeoutException("nobody connected in time");
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    Socket socket = proven.remove();
    letGo(socket);
    return socket;
  }

  private void listen() {
    while (!listener.isClosed()) {
      room.acquireUninterruptibly();
      try {
        setObstacle(null);
        hold(listener.accept());
      } catch (IOException e) {
        // Closed, or out of descriptors for now: callers wait in the backlog meanwhile.
        setObstacle(listener.isClosed() ? null : OpenFileLimit.explain(e));
        room.release();
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  private synchronized void setObstacle(@Nullable String cause) {
    obstacle = cause;
    notifyAll();
  }

  private synchronized void hold(Socket socket) {
    if (listener.isClosed()) {
      Connector.discard(socket);
    } else {
      held.add(socket);
      Thread.ofPlatform().daemon().name("rankwire-handshake").start(() -> examine(socket));
    }
  }

  private void examine(Socket socket) {
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(STRANGER_TIMEOUT_MILLIS);
      new Handshake(secret, OWNER, 2).answer(socket);
      admit(socket);
    } catch (IOException stranger) {
      Connector.discard(socket);
      letGo(socket);
    }
  }

  private synchronized void admit(Socket socket) {
    proven.add(socket);
    notifyAll();
  }

  private synchronized void letGo(Socket socket) {
    held.remove(socket);
    room.release();
  }

  /** As a socket's time-out, where zero stands for a time too long to count. */
  private static int millisUntil(long deadline, Duration least) {
    int left = millisOf(Duration.ofNanos(Math.max(deadline - System.nanoTime(), least.toNanos())));
    return left == Integer.MAX_VALUE ? 0 : left;
  }

  private static int millisOf(Duration time) {
    return Math.clamp(time.toMillis(), 1, Integer.MAX_VALUE);
  }
}

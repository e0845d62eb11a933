package dev.rankwire.runtime.transport.socket;

import dev.rankwire.runtime.bootstrap.OpenFileLimit;
import dev.rankwire.runtime.transport.JobSecret;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The port of {@code MPI_Open_port}, where the leaders of two groups connect. Its name holds an
 * address and a secret of its own, which both ends prove in the {@link Handshake}. So only a
 * process that was given the name can connect.
 *
 * <pre>rankwire:ADDRESS/PORT/SECRET</pre>
 */
public final class ListeningPort implements AutoCloseable {
  private static final Pattern NAME =
      Pattern.compile("rankwire:([0-9A-Za-z.:%_-]{1,80}/[0-9]{1,5})/([0-9a-f]{80})");

  /** How long a lack of descriptors must last before it fails an {@link #accept}. */
  private static final Duration ACCEPT_FAILURE_TIMEOUT = Duration.ofMillis(400);

  // What the other end gets for each step, even if it connects just as the time-out expires.
  private static final Duration MIN_REPLY_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration MIN_EXCHANGE_TIMEOUT = Duration.ofSeconds(10);

  // In the handshake, the two ends act as ranks 0 and 1 of a job of two.
  private static final int SERVER = 0;
  private static final int CLIENT = 1;

  private final JobSecret secret = JobSecret.generate();
  private final Listener listener;

  /** Connections that are in the handshake or in {@link #authenticated}. */
  private final Set<Socket> pending = new HashSet<>();

  private final Queue<Socket> authenticated = new ArrayDeque<>();
  private @Nullable String closedBecause;

  /** Why the listener cannot take its next client, or null. */
  private @Nullable String acceptFailure;

  public ListeningPort(InetAddress address) throws IOException {
    listener = new Listener(address);
    listener.start("rankwire-port", new Server());
  }

  public String name() {
    return "rankwire:" + listener.address() + "/" + secret.format();
  }

  /** The name without its secret, for a message. */
  public static String describe(String name) {
    Matcher parts = NAME.matcher(name.strip());
    return parts.matches() ? "the port at " + parts.group(1) : "the port";
  }

  /**
   * Waits for a client that is still connected. Reads from its socket time out too.
   *
   * @throws IOException if the port is closed, or nobody connects in time
   */
  public Socket accept(Duration timeout) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (true) {
      Socket socket = nextAuthenticated(deadline);
      try {
        socket.setSoTimeout(millisUntil(deadline, MIN_REPLY_TIMEOUT));
        socket.getOutputStream().write(SERVER);
        Handshake.read(socket, 1);
        socket.setSoTimeout(millisUntil(deadline, MIN_EXCHANGE_TIMEOUT));
        return socket;
      } catch (SocketTimeoutException silent) {
        Sockets.closeQuietly(socket);
        throw new SocketTimeoutException("a caller went silent, and the time ran out");
      } catch (IOException gaveUp) {
        Sockets.closeQuietly(socket);
      }
    }
  }

  /**
   * Connects to a port, and waits until its owner accepts.
   *
   * @param connectTimeout how long the network may take to answer at all
   */
  public static Socket call(String name, Duration connectTimeout, Duration timeout)
      throws IOException {
    Matcher parts = NAME.matcher(name.strip());
    if (!parts.matches()) {
      throw new IOException("its name is not one that openPort gives");
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    for (int tries = 1; ; tries++) {
      Socket socket = new Socket();
      try {
        InetSocketAddress address = LocalAddress.parse(parts.group(1));
        socket.connect(address, Math.min(millisOf(connectTimeout), millisOf(timeout)));
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(millisUntil(deadline, Duration.ZERO));
        new Handshake(JobSecret.parse(parts.group(2)), CLIENT, 2).asClient(socket, SERVER);
        Handshake.read(socket, 1);
        socket.getOutputStream().write(CLIENT);
        socket.setSoTimeout(millisUntil(deadline, MIN_EXCHANGE_TIMEOUT));
        return socket;
      } catch (IOException | IllegalArgumentException e) {
        // The server drops a client that was paused in the handshake.
        boolean dropped =
            socket.isConnected() && (e instanceof EOFException || e instanceof SocketException);
        String cause = OpenFileLimit.explain(e);
        Sockets.closeQuietly(socket);
        if (!dropped || tries == RetryBudget.MIN_TRIES) {
          throw new IOException(cause, e);
        }
      }
    }
  }

  /** Disconnects the clients that wait. Sockets that have been accepted stay open. */
  @Override
  public void close() {
    giveUp("it was closed");
  }

  /** Closes the port, and has an accept that still waits fail with this reason. */
  public synchronized void giveUp(String reason) {
    if (closedBecause == null) {
      closedBecause = reason;
    }
    listener.close();
    pending.forEach(Sockets::closeQuietly);
    notifyAll();
  }

  private synchronized Socket nextAuthenticated(long deadline)
      throws IOException, InterruptedException {
    while (closedBecause != null || authenticated.isEmpty()) {
      long left = deadline - System.nanoTime();
      if (closedBecause != null) {
        throw new SocketException(closedBecause);
      } else if (acceptFailure != null && pending.isEmpty()) {
        throw new SocketException(acceptFailure);
      } else if (left <= 0) {
        throw new SocketTimeoutException("nobody connected in time");
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    Socket socket = authenticated.remove();
    forget(socket);
    return socket;
  }

  private synchronized void track(Socket socket) {
    acceptFailure = null;
    pending.add(socket);
    if (closedBecause != null) {
      Sockets.closeQuietly(socket);
    }
  }

  /** Waits until the socket is accepted, so that it counts against the listener's limit. */
  private synchronized void enqueue(Socket socket) throws InterruptedException {
    authenticated.add(socket);
    notifyAll();
    while (closedBecause == null && pending.contains(socket)) {
      wait();
    }
  }

  /** Returns false if it had been accepted. */
  private synchronized boolean forget(Socket socket) {
    notifyAll();
    return pending.remove(socket);
  }

  /** The time left, as a socket's time-out: zero means no limit. */
  private static int millisUntil(long deadline, Duration least) {
    int left = millisOf(Duration.ofNanos(Math.max(deadline - System.nanoTime(), least.toNanos())));
    return left == Integer.MAX_VALUE ? 0 : left;
  }

  private static int millisOf(Duration time) {
    return Math.clamp(time.toMillis(), 1, Integer.MAX_VALUE);
  }

  private final class Server implements Listener.Handler {
    @Override
    public void onConnection(SocketChannel channel) {
      Socket socket = channel.socket();
      track(socket);
      try {
        new Handshake(secret, SERVER, 2).asServer(socket);
        enqueue(socket);
      } catch (IOException | InterruptedException rejected) {
        // The client sees its socket close.
      } finally {
        if (forget(socket)) {
          Sockets.closeQuietly(socket);
        }
      }
    }

    @Override
    public Duration acceptTimeout() {
      return ACCEPT_FAILURE_TIMEOUT;
    }

    @Override
    public void onAcceptFailure(String cause) {
      synchronized (ListeningPort.this) {
        acceptFailure = cause;
        ListeningPort.this.notifyAll();
      }
    }
  }
}

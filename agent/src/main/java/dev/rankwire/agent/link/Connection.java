package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.pmi.protocol.Handshake.Ciphers;
import dev.rankwire.pmi.protocol.LinkCipher;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.ProtocolException;
import dev.rankwire.pmi.protocol.SpawnRequest;
import dev.rankwire.pmi.protocol.Text;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Messages over one socket. The handshake uses {@link #read} and {@link #write} directly, and
 * {@link #serve} then makes it a {@link Link}.
 */
final class Connection implements Carrier {
  static final Duration PING_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LAST_WRITE_TIMEOUT = Duration.ofSeconds(1);

  /** Room for the replay of a full key space. A peer that falls further behind is dropped. */
  private static final int MAX_QUEUED = 1 << 20;

  /** What an authenticated agent may always send: the longest request to spawn. */
  private static final int AUTHENTICATED_MESSAGE_BYTES = 2 * SpawnRequest.MAX_BYTES + 1024;

  private record Fault(Ending ending, String reason) {}

  private final Socket socket;
  private final InputStream in;
  private final DataOutputStream out;
  private int maxMessageBytes;
  private final long maxSilentIntervals;
  private final BlockingQueue<LinkMessage> queue = new LinkedBlockingQueue<>(MAX_QUEUED);
  private final AtomicReference<@Nullable Fault> fault = new AtomicReference<>();
  private @Nullable Ciphers ciphers;
  private @Nullable IOException writeFailure;
  private volatile long lastHeardNanos = System.nanoTime();

  /** {@code streams} is {@code socket} itself, or the TLS on top of it. */
  Connection(Socket socket, Socket streams, int maxMessageBytes, Duration maxSilence)
      throws IOException {
    this.socket = socket;
    this.maxMessageBytes = maxMessageBytes;
    maxSilentIntervals = maxSilence.dividedBy(PING_INTERVAL);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) PING_INTERVAL.toMillis());
    in = new BufferedInputStream(streams.getInputStream(), 2048);
    out = new DataOutputStream(new BufferedOutputStream(streams.getOutputStream(), 2048));
  }

  /** For all that follows the proofs, where there is no TLS. */
  void encrypt(Ciphers agreed) {
    ciphers = agreed;
  }

  LinkMessage read() throws IOException {
    int tagBytes = ciphers == null ? 0 : LinkCipher.TAG_BYTES;
    int length = ByteBuffer.wrap(readFully(Integer.BYTES)).getInt();
    if (length < 1 + tagBytes || length > maxMessageBytes + tagBytes) {
      throw new ProtocolException("a message must have 1 to " + maxMessageBytes + " bytes");
    }
    byte[] bytes = readFully(length);
    LinkMessage message =
        LinkCodec.decode(
            ByteBuffer.wrap(ciphers == null ? bytes : ciphers.incoming().decrypt(bytes)));
    if (message instanceof Refused(String reason)) {
      throw new ProtocolException(Text.oneLine(reason, 200));
    }
    lastHeardNanos = System.nanoTime();
    return message;
  }

  synchronized void write(LinkMessage message) throws IOException {
    byte[] plain = LinkCodec.encode(message);
    byte[] bytes = ciphers == null ? plain : ciphers.outgoing().encrypt(plain);
    try {
      out.writeInt(bytes.length);
      out.write(bytes);
      if (queue.isEmpty()) {
        out.flush();
      }
    } catch (IOException e) {
      writeFailure = e;
      throw e;
    }
  }

  @Override
  public void send(LinkMessage message) {
    if (!queue.offer(message)) {
      disconnect(Ending.CLOSED, "the other end reads nothing");
    }
  }

  @Override
  public void sendLast(LinkMessage message) throws InterruptedException {
    Thread.ofVirtual().start(() -> writeAtOnce(message)).join(LAST_WRITE_TIMEOUT);
  }

  private synchronized void writeAtOnce(LinkMessage message) {
    try {
      write(message);
      out.flush();
    } catch (IOException e) {
      // As for any message on a broken link.
    }
  }

  @Override
  public long lastHeardNanos() {
    return lastHeardNanos;
  }

  @Override
  public Ending ending() {
    return Objects.requireNonNull(fault.get()).ending();
  }

  @Override
  public void disconnect(Ending ending, String reason) {
    if (fault.compareAndSet(null, new Fault(ending, reason))) {
      // Not by way of TLS, whose close waits for the writer, which the event loop must never do.
      close(socket, ending);
    }
  }

  /** Reports to {@code listener} until the connection ends. */
  void serve(EventLoop loop, Listener listener) {
    maxMessageBytes = Math.max(maxMessageBytes, AUTHENTICATED_MESSAGE_BYTES);
    Thread writer = Thread.ofVirtual().start(this::writeQueued);
    loop.postAndWait(() -> listener.opened(this));
    try {
      while (fault.get() == null) {
        LinkMessage message = read();
        if (!(message instanceof Ping)) {
          loop.postAndWait(() -> deliver(message, listener));
        }
      }
    } catch (EOFException | ProtocolException e) {
      disconnect(Ending.CLOSED, reasonOf(e));
    } catch (SocketTimeoutException e) {
      disconnect(Ending.SILENT, reasonOf(e));
    } catch (IOException e) {
      disconnect(Ending.RESET, reasonOf(e));
    }
    writer.interrupt();
    loop.postAndWait(() -> listener.closed(Objects.requireNonNull(fault.get()).reason()));
  }

  /** In place of {@link #serve}: waits for the one answer to a message. */
  LinkMessage ask(LinkMessage question, Predicate<LinkMessage> isAnswer) throws IOException {
    write(question);
    Thread pinger = Thread.ofVirtual().start(this::writeQueued);
    try {
      LinkMessage message = read();
      while (!isAnswer.test(message)) {
        message = read();
      }
      return message;
    } finally {
      pinger.interrupt();
    }
  }

  static String reasonOf(Exception e) {
    return e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage();
  }

  /** The other end sees an orderly close for {@code CLOSED}, and otherwise a reset. */
  static void close(Socket socket, Ending ending) {
    try (socket) {
      if (ending == Ending.CLOSED) {
        socket.shutdownOutput();
      } else {
        socket.setSoLinger(true, 0);
      }
    } catch (IOException e) {
      // The socket is closed already.
    }
  }

  private void deliver(LinkMessage message, Listener listener) {
    try {
      listener.received(message);
    } catch (ProtocolException e) {
      disconnect(Ending.CLOSED, reasonOf(e));
    }
  }

  private void writeQueued() {
    try {
      while (true) {
        LinkMessage message = queue.poll(PING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        write(message == null ? new Ping() : message);
      }
    } catch (IOException | InterruptedException e) {
      // The reader reports the end, once it has delivered what the other end said last.
    }
  }

  /** Silence is counted in intervals, so that a pause of this process itself counts only once. */
  private byte[] readFully(int length) throws IOException {
    byte[] bytes = new byte[length];
    long silentIntervals = 0;
    for (int have = 0; have < length; ) {
      try {
        int count = in.read(bytes, have, length - have);
        if (count < 0) {
          throw endOfStream();
        }
        have += count;
      } catch (SocketTimeoutException e) {
        if (++silentIntervals >= maxSilentIntervals) {
          throw new SocketTimeoutException(
              "nothing was heard for " + PING_INTERVAL.toSeconds() * silentIntervals + " seconds");
        }
      }
    }
    return bytes;
  }

  /** The kernel reports a reset once. If that was to the writer, the reader sees a plain end. */
  private synchronized IOException endOfStream() {
    return writeFailure == null
        ? new EOFException("the connection was closed")
        : new SocketException(reasonOf(writeFailure));
  }
}

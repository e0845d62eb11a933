package dev.rankwire.agent.link;

import dev.rankwire.agent.EventLoop;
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
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Messages over one socket: first the handshake, by hand, and then as a {@link Link}. */
final class Connection implements Link {
  private static final Duration PING_INTERVAL = Duration.ofSeconds(5);

  /** Room for the replay of a full key space. A peer that falls further behind is dropped. */
  private static final int MAX_QUEUED = 1 << 20;

  /** What an agent that has proved itself may always send: the longest request to spawn. */
  private static final int PROVEN_MESSAGE_BYTES = 2 * SpawnRequest.MAX_BYTES + 1024;

  private final Socket socket;
  private final InputStream in;
  private final DataOutputStream out;
  private int maxMessageBytes;
  private final long maxSilentIntervals;
  private final BlockingQueue<LinkMessage> queue = new LinkedBlockingQueue<>(MAX_QUEUED);
  private volatile @Nullable String fault;

  Connection(Socket socket, int maxMessageBytes, Duration maxSilence) throws IOException {
    this.socket = socket;
    this.maxMessageBytes = maxMessageBytes;
    maxSilentIntervals = maxSilence.dividedBy(PING_INTERVAL);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) PING_INTERVAL.toMillis());
    in = new BufferedInputStream(socket.getInputStream(), 2048);
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 2048));
  }

  LinkMessage read() throws IOException {
    int length = readFully(Integer.BYTES).getInt();
    if (length < 1 || length > maxMessageBytes) {
      throw new ProtocolException("a message must have 1 to " + maxMessageBytes + " bytes");
    }
    LinkMessage message = LinkCodec.decode(readFully(length));
    if (message instanceof Refused(String reason)) {
      throw new IOException(Text.oneLine(reason, 200));
    }
    return message;
  }

  void write(LinkMessage message) throws IOException {
    byte[] bytes = LinkCodec.encode(message);
    out.writeInt(bytes.length);
    out.write(bytes);
    if (queue.isEmpty()) {
      out.flush();
    }
  }

  @Override
  public void send(LinkMessage message) {
    if (!queue.offer(message)) {
      breakOff("the other end reads nothing");
    }
  }

  /** Reports to {@code listener} until the connection ends. */
  void serve(EventLoop loop, Listener listener) {
    maxMessageBytes = Math.max(maxMessageBytes, PROVEN_MESSAGE_BYTES);
    Thread writer = Thread.ofVirtual().start(this::writeQueued);
    loop.postAndWait(() -> listener.opened(this));
    try {
      while (fault == null) {
        LinkMessage message = read();
        if (!(message instanceof Ping)) {
          loop.postAndWait(() -> deliver(message, listener));
        }
      }
    } catch (IOException | ProtocolException e) {
      breakOff(reasonOf(e));
    }
    writer.interrupt();
    loop.postAndWait(() -> listener.closed(String.valueOf(fault)));
  }

  static String reasonOf(Exception e) {
    return e.getMessage() == null ? e.getClass().getSimpleName() : e.getMessage();
  }

  static void closeQuietly(AutoCloseable socket) {
    try {
      socket.close();
    } catch (Exception e) {
      // It is as closed as it will ever be.
    }
  }

  private void deliver(LinkMessage message, Listener listener) {
    try {
      listener.received(message);
    } catch (ProtocolException e) {
      breakOff(reasonOf(e));
    }
  }

  private void breakOff(String reason) {
    if (fault == null) {
      fault = reason;
      // Closing a TLS socket waits for its writer, which the event loop must never do.
      Thread.startVirtualThread(() -> closeQuietly(socket));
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
  private ByteBuffer readFully(int length) throws IOException {
    byte[] bytes = new byte[length];
    long silentIntervals = 0;
    for (int have = 0; have < length; ) {
      try {
        int count = in.read(bytes, have, length - have);
        if (count < 0) {
          throw new EOFException("the connection was closed");
        }
        have += count;
      } catch (SocketTimeoutException e) {
        if (++silentIntervals >= maxSilentIntervals) {
          throw new IOException(
              "nothing was heard for " + PING_INTERVAL.toSeconds() * silentIntervals + " seconds",
              e);
        }
      }
    }
    return ByteBuffer.wrap(bytes);
  }
}

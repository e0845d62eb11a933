package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;

/**
 * The authenticated TCP socket over which a link is set up and checked. Both ends take the same
 * steps, and exchange one message at each. Either may abort at any point, and say why. A message is
 * a tag byte, a length and a body.
 */
final class OutOfBandChannel implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 64 * 1024;
  private static final byte STEP = 1;
  private static final byte ABORT = 2;

  /** The peer has aborted the link. The message is its reason. */
  static final class AbortedException extends IOException {
    private static final long serialVersionUID = 1L;

    AbortedException(String reason) {
      super(reason);
    }
  }

  private final SocketChannel socket;

  OutOfBandChannel(SocketChannel socket) {
    this.socket = socket;
  }

  /** Comes before reading. It lifts the handshake's time-out, since a peer may be paused. */
  void makeBlocking() throws IOException {
    socket.configureBlocking(true);
    socket.socket().setSoTimeout(0);
  }

  /** Hands the socket to the selector, until the peer sends something or goes away. */
  void whenReadable(IdleSocketSelector selector, Runnable action) throws IOException {
    selector.whenReadable(socket, action);
  }

  /** Sends what {@code own} holds before its position, and returns the peer's message. */
  ByteBuffer exchange(ByteBuffer own) throws IOException {
    send(own);
    return receive();
  }

  /** Returns once the peer has called this too. */
  void barrier() throws IOException {
    exchange(ByteBuffer.allocate(0));
  }

  void send(ByteBuffer body) throws IOException {
    write(STEP, body.flip());
  }

  ByteBuffer receive() throws IOException {
    DataInputStream in = new DataInputStream(socket.socket().getInputStream());
    byte tag = in.readByte();
    int length = in.readInt();
    if ((tag != STEP && tag != ABORT) || length < 0 || length > MAX_BODY_BYTES) {
      throw new ProtocolException("its set-up message is malformed");
    }
    byte[] body = new byte[length];
    in.readFully(body);
    if (tag == ABORT) {
      throw new AbortedException(new String(body, StandardCharsets.UTF_8));
    }
    return ByteBuffer.wrap(body);
  }

  /** Tells the peer why, if it still listens, and closes. */
  void abort(String reason) {
    try {
      write(ABORT, StandardCharsets.UTF_8.encode(reason));
    } catch (IOException peerIsGone) {
      // It learns from the closed socket instead.
    }
    close();
  }

  private synchronized void write(byte tag, ByteBuffer body) throws IOException {
    ByteBuffer message = ByteBuffer.allocate(1 + Integer.BYTES + body.remaining());
    message.put(tag).putInt(body.remaining()).put(body).flip();
    while (message.hasRemaining()) {
      socket.write(message);
    }
  }

  @Override
  public void close() {
    Sockets.closeQuietly(socket);
  }
}

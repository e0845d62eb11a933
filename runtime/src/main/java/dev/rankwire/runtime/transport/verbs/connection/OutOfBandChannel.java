package dev.rankwire.runtime.transport.verbs.connection;

import dev.rankwire.runtime.transport.socket.Sockets;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;

/**
 * The proven socket beside a link. Both ends take the same steps, and at each they swap a message.
 * Either may give up at any point, and say why. A message is a tag byte, a length and a body.
 */
final class OutOfBandChannel implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 64 * 1024;
  private static final byte STEP = 1;
  private static final byte GIVE_UP = 2;

  /** The peer has given up the link. The message is its reason. */
  static final class AbandonedException extends IOException {
    private static final long serialVersionUID = 1L;

    AbandonedException(String reason) {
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

  /** Hands the socket to the watch, until the peer sends something or goes away. */
  void whenReadable(IdleSocketSelector watch, Runnable action) throws IOException {
    watch.whenReadable(socket, action);
  }

  /** Sends what {@code own} holds before its position, and returns the peer's message. */
  ByteBuffer swap(ByteBuffer own) throws IOException {
    send(own);
    return receive();
  }

  /** Returns once the peer has come as far. */
  void meet() throws IOException {
    swap(ByteBuffer.allocate(0));
  }

  void send(ByteBuffer body) throws IOException {
    write(STEP, body.flip());
  }

  ByteBuffer receive() throws IOException {
    DataInputStream in = new DataInputStream(socket.socket().getInputStream());
    byte tag = in.readByte();
    int length = in.readInt();
    if ((tag != STEP && tag != GIVE_UP) || length < 0 || length > MAX_BODY_BYTES) {
      throw new ProtocolException("its set-up message is malformed");
    }
    byte[] body = new byte[length];
    in.readFully(body);
    if (tag == GIVE_UP) {
      throw new AbandonedException(new String(body, StandardCharsets.UTF_8));
    }
    return ByteBuffer.wrap(body);
  }

  /** Tells the peer why, if it still listens, and closes. */
  void giveUp(String reason) {
    try {
      write(GIVE_UP, StandardCharsets.UTF_8.encode(reason));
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

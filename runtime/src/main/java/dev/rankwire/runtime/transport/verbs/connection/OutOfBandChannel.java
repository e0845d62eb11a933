package dev.rankwire.runtime.transport.verbs.connection;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/**
 * The authenticated TCP socket over which a link is set up and checked. Both ends take the same
 * steps, and exchange one message at each. Either may abort at any point, and say why. A message is
 * a tag byte, a length and a body. Silence never ends it, since a peer may be paused.
 */
final class OutOfBandChannel implements AutoCloseable {
  private static final int HEADER_BYTES = 1 + Integer.BYTES;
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
  private final SetupThreads threads;

  /** The message that was last asked for. Only one is awaited at a time. */
  private volatile CompletableFuture<ByteBuffer> awaited = new CompletableFuture<>();

  /** The socket must not block. */
  OutOfBandChannel(SocketChannel socket, SetupThreads threads) {
    this.socket = socket;
    this.threads = threads;
  }

  /** Sends what {@code own} holds before its position, and gives the peer's message. */
  CompletableFuture<ByteBuffer> exchange(ByteBuffer own) {
    send(own);
    return receive();
  }

  /** Completes once the peer has called this too. */
  CompletableFuture<ByteBuffer> barrier() {
    return exchange(ByteBuffer.allocate(0));
  }

  /** If the peer has gone, the next {@link #receive} says so, after any reason that it left. */
  void send(ByteBuffer body) {
    write(STEP, body.flip());
  }

  CompletableFuture<ByteBuffer> receive() {
    CompletableFuture<ByteBuffer> message = new CompletableFuture<>();
    awaited = message;
    read(message, ByteBuffer.allocate(HEADER_BYTES));
    return message;
  }

  /** Tells the peer why, if it still listens, and closes. */
  void abort(String reason) {
    write(ABORT, StandardCharsets.UTF_8.encode(reason));
    close();
  }

  boolean isOpen() {
    return socket.isOpen();
  }

  /** The steps that waited for a message fail, though not on this thread. */
  @Override
  public void close() {
    threads.close(socket);
    CompletableFuture<ByteBuffer> message = awaited;
    if (!message.isDone()) {
      threads.steps.execute(() -> message.completeExceptionally(new ClosedChannelException()));
    }
  }

  /** {@code buffer} has room for the header until that is read, and then for the whole message. */
  private void read(CompletableFuture<ByteBuffer> message, ByteBuffer buffer) {
    try {
      if (socket.read(buffer) < 0) {
        throw new EOFException();
      }
      if (buffer.hasRemaining()) {
        threads.whenReadable(socket, () -> read(message, buffer));
        return;
      }
      byte tag = buffer.get(0);
      int length = buffer.getInt(1);
      if ((tag != STEP && tag != ABORT) || length < 0 || length > MAX_BODY_BYTES) {
        throw new ProtocolException("its set-up message is malformed");
      }
      if (buffer.capacity() < HEADER_BYTES + length) {
        read(message, ByteBuffer.allocate(HEADER_BYTES + length).put(buffer.flip()));
      } else if (tag == ABORT) {
        throw new AbortedException(
            StandardCharsets.UTF_8.decode(buffer.slice(HEADER_BYTES, length)).toString());
      } else {
        message.complete(buffer.slice(HEADER_BYTES, length));
      }
    } catch (IOException e) {
      message.completeExceptionally(e);
    }
  }

  /** Messages are so short that the two kernels take them, whether or not the peer reads. */
  private synchronized void write(byte tag, ByteBuffer body) {
    ByteBuffer message = ByteBuffer.allocate(HEADER_BYTES + body.remaining());
    message.put(tag).putInt(body.remaining()).put(body).flip();
    try {
      while (message.hasRemaining()) {
        socket.write(message);
      }
    } catch (IOException peerIsGone) {
      // Reading reports it.
    }
  }
}

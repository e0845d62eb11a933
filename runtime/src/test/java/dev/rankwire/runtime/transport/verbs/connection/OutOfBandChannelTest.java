package dev.rankwire.runtime.transport.verbs.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutOfBandChannelTest {
  @AutoClose private final SetupThreads threads = new SetupThreads();

  private SocketChannel near;
  private SocketChannel far;
  private OutOfBandChannel side;

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      far = SocketChannel.open(listener.getLocalAddress());
      near = listener.accept();
    }
    // As the connector hands it over.
    near.socket().setSoTimeout(1);
    near.configureBlocking(false);
    side = new OutOfBandChannel(near, threads);
  }

  @AfterEach
  void close() throws IOException {
    side.close();
    far.close();
  }

  @Test
  void silenceNeverEndsItAndAMessageMayComeInPieces() throws Exception {
    CompletableFuture<ByteBuffer> message = side.receive();
    for (byte piece : new byte[] {1, 0, 0, 0, 2, 7, 8}) {
      Thread.sleep(5);
      assertThat(message).isNotDone();
      far.write(ByteBuffer.wrap(new byte[] {piece}));
    }
    assertThat(message.get()).isEqualTo(ByteBuffer.wrap(new byte[] {7, 8}));
  }

  @Test
  void aPeerThatAbortsSaysWhy() {
    new OutOfBandChannel(far, threads).abort("its cable is out");
    assertThatThrownBy(side.receive()::get)
        .cause()
        .isInstanceOf(OutOfBandChannel.AbortedException.class)
        .hasMessage("its cable is out");
  }

  @Test
  void anOversizedMessageIsRefusedUnread() throws IOException {
    far.write(ByteBuffer.allocate(5).put((byte) 1).putInt(Integer.MAX_VALUE).flip());
    assertThatThrownBy(side.receive()::get).hasCauseInstanceOf(ProtocolException.class);
  }

  @Test
  void closingEndsAWait() {
    CompletableFuture<ByteBuffer> message = side.receive();
    side.close();
    assertThatThrownBy(message::get).hasCauseInstanceOf(IOException.class);
  }
}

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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutOfBandChannelTest {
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
    near.socket().setSoTimeout(10_000);
    near.configureBlocking(false);
    side = new OutOfBandChannel(near);
    side.makeBlocking();
  }

  @AfterEach
  void close() throws IOException {
    side.close();
    far.close();
  }

  @Test
  void silenceNeverEndsIt() throws IOException {
    assertThat(near.socket().getSoTimeout()).isZero();
  }

  @Test
  void aPeerThatAbortsSaysWhy() {
    new OutOfBandChannel(far).abort("its cable is out");
    assertThatThrownBy(side::receive)
        .isInstanceOf(OutOfBandChannel.AbortedException.class)
        .hasMessage("its cable is out");
  }

  @Test
  void anOversizedMessageIsRefusedUnread() throws IOException {
    far.write(ByteBuffer.allocate(5).put((byte) 1).putInt(Integer.MAX_VALUE).flip());
    assertThatThrownBy(side::receive).isInstanceOf(ProtocolException.class);
  }
}

package dev.rankwire.pmi.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** An agent's side of a connection, one message at a time. */
final class Caller implements AutoCloseable {
  private final SSLSocket socket;
  private final DataInputStream in;
  final DataOutputStream out;

  Caller(int port) throws IOException, GeneralSecurityException {
    SSLContext tls = SSLContext.getInstance("TLSv1.3");
    tls.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
    socket =
        (SSLSocket) tls.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.startHandshake();
    in = new DataInputStream(socket.getInputStream());
    out = new DataOutputStream(socket.getOutputStream());
  }

  ExtendedSSLSession session() {
    return (ExtendedSSLSession) socket.getSession();
  }

  byte[] binding() throws IOException {
    return session()
        .exportKeyingMaterialData(Handshake.BINDING_LABEL, new byte[0], Handshake.BINDING_BYTES);
  }

  /** Sends the hello and the proof. The server's verdict is the next message. */
  Handshake claim(AttemptId id, int pod, Credential credential, byte[] binding) throws IOException {
    Hello hello = Handshake.hello(id, pod);
    send(hello);
    Handshake handshake = new Handshake(credential, hello, (Challenge) receive(), binding);
    send(handshake.proofOf(Side.CALLER));
    return handshake;
  }

  void send(LinkMessage... messages) throws IOException {
    for (LinkMessage message : messages) {
      byte[] bytes = LinkCodec.encode(message);
      out.write(ByteBuffer.allocate(4 + bytes.length).putInt(bytes.length).put(bytes).array());
    }
  }

  LinkMessage receive() throws IOException {
    return LinkCodec.decode(ByteBuffer.wrap(receiveBytes()));
  }

  byte[] receiveBytes() throws IOException {
    return in.readNBytes(in.readInt());
  }

  /** Returns once the server has handled everything sent so far. */
  void sync() throws IOException {
    send(new Ping());
    assertThat(receive()).isEqualTo(new Ping());
  }

  void expectRefusal(String reason) throws IOException {
    assertThat(((Refused) receive()).reason()).contains(reason);
    expectEnd();
  }

  void expectEnd() {
    assertThatThrownBy(this::receive).isInstanceOf(IOException.class);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}

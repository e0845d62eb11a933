package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.Handshake;
import dev.rankwire.pmi.protocol.Handshake.Side;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Challenge;
import dev.rankwire.pmi.protocol.LinkMessage.Hello;
import dev.rankwire.pmi.protocol.ProtocolException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.ssl.SslHandler;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLKeyException;
import org.jspecify.annotations.Nullable;

/**
 * Answers the handshake, and replaces itself with an {@link AgentSession} once the caller is
 * authenticated.
 */
final class HandshakeHandler extends SimpleChannelInboundHandler<LinkMessage> {
  private record Claim(Hello hello, AttemptSpec spec, Handshake handshake) {}

  private final AttemptDirectory directory;
  private final LiveAttempts attempts;
  private final Runnable onDecided;
  private @Nullable Claim claim;
  private @Nullable Future<?> deadline;

  HandshakeHandler(AttemptDirectory directory, LiveAttempts attempts, Runnable onDecided) {
    this.directory = directory;
    this.attempts = attempts;
    this.onDecided = onDecided;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    Runnable close =
        () -> {
          var _ = context.close();
        };
    deadline =
        context.executor().schedule(close, Handshake.TIME_LIMIT.toSeconds(), TimeUnit.SECONDS);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    onDecided.run();
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, LinkMessage message)
      throws SSLKeyException {
    if (claim != null) {
      admit(context, claim, message);
    } else if (message instanceof Hello hello) {
      challenge(context, hello);
    } else {
      throw new ProtocolException("a connection must open with a hello");
    }
  }

  private void challenge(ChannelHandlerContext context, Hello hello) throws SSLKeyException {
    AttemptSpec spec =
        directory
            .find(hello.attempt())
            .orElseThrow(() -> new ProtocolException("the server knows no such attempt"));
    Challenge challenge = Handshake.challenge(hello, spec.shape());
    var tls = (ExtendedSSLSession) context.pipeline().get(SslHandler.class).engine().getSession();
    byte[] binding =
        tls.exportKeyingMaterialData(Handshake.BINDING_LABEL, new byte[0], Handshake.BINDING_BYTES);
    claim = new Claim(hello, spec, new Handshake(spec.credential(), hello, challenge, binding));
    var _ = context.writeAndFlush(challenge);
  }

  private void admit(ChannelHandlerContext context, Claim claim, LinkMessage proof) {
    claim.handshake().verify(Side.CALLER, proof);
    LiveAttempt attempt = attempts.open(claim.hello().attempt(), claim.spec());
    attempt.admit(claim.hello().pod(), claim.hello().version(), claim.spec().state());
    Successor successor = claim.spec().successor();
    if (successor != null) {
      attempt.follow(successor);
    }
    var _ = context.writeAndFlush(claim.handshake().proofOf(Side.ANSWERER));
    context.pipeline().get(Throttle.class).share(attempt.rateLimit());
    context.pipeline().replace(this, "session", new AgentSession(attempt, claim.hello().pod()));
  }
}

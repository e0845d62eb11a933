package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.LinkMessage.Ping;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;

/**
 * Joins an authenticated agent's connection to its attempt, for as long as the connection lasts.
 */
final class AgentSession extends SimpleChannelInboundHandler<LinkMessage> {
  private final LiveAttempt attempt;
  private final int pod;

  AgentSession(LiveAttempt attempt, int pod) {
    this.attempt = attempt;
    this.pod = pod;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    attempt.connect(pod, context.channel());
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, LinkMessage message) {
    if (message instanceof Ping) {
      var _ = context.writeAndFlush(message);
    } else {
      attempt.accept(pod, message);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    attempt.disconnect(pod, context.channel());
  }
}

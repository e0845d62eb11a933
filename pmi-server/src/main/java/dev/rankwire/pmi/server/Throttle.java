package dev.rankwire.pmi.server;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.TimeUnit;

/**
 * Stops reading from an agent that talks too fast, or that does not read its answers. That bounds
 * the time and the memory that one connection can take from other jobs, and loses nothing.
 */
final class Throttle extends ChannelInboundHandlerAdapter {
  static final int MESSAGES_PER_SECOND = 20_000;

  private int messages;

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (messages++ == 0) {
      var _ = context.executor().schedule(() -> nextSecond(context), 1, TimeUnit.SECONDS);
    }
    adjust(context);
    context.fireChannelRead(message);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    adjust(context);
    context.fireChannelWritabilityChanged();
  }

  private void nextSecond(ChannelHandlerContext context) {
    messages = 0;
    adjust(context);
  }

  private void adjust(ChannelHandlerContext context) {
    context
        .channel()
        .config()
        .setAutoRead(messages < MESSAGES_PER_SECOND && context.channel().isWritable());
  }
}

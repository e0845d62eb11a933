package dev.rankwire.pmi.server;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops reading from an agent that talks too fast, alone or with the rest of its attempt, or that
 * does not read its answers. That bounds the time and the memory that one connection or one job can
 * take from other jobs, and loses nothing.
 */
final class Throttle extends ChannelInboundHandlerAdapter {
  static final int MESSAGES_PER_SECOND = 20_000;
  static final int ATTEMPT_MESSAGES_PER_SECOND = 100_000;

  /** How often a connection that waits looks whether the second is over. */
  private static final int RECHECK_MILLIS = 100;

  private final RateLimit own = new RateLimit(MESSAGES_PER_SECOND);
  private @Nullable RateLimit attempt;
  private boolean recheckIsDue;

  /** From now on, messages also count against what the caller's attempt may send. */
  void share(RateLimit ofAttempt) {
    attempt = ofAttempt;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    own.spend(context.executor());
    if (attempt != null) {
      attempt.spend(context.executor());
    }
    adjust(context);
    context.fireChannelRead(message);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    adjust(context);
    context.fireChannelWritabilityChanged();
  }

  private void adjust(ChannelHandlerContext context) {
    boolean tooFast = own.isSpent() || (attempt != null && attempt.isSpent());
    context.channel().config().setAutoRead(!tooFast && context.channel().isWritable());
    if (tooFast && !recheckIsDue && context.channel().isActive()) {
      recheckIsDue = true;
      var _ =
          context
              .executor()
              .schedule(() -> recheck(context), RECHECK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void recheck(ChannelHandlerContext context) {
    recheckIsDue = false;
    adjust(context);
  }
}

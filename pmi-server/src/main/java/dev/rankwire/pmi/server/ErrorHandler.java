package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.LinkMessage.Refused;
import dev.rankwire.pmi.protocol.ProtocolException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.timeout.ReadTimeoutException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** The end of the pipeline: any fault closes this one connection, with a reason if there is one. */
final class ErrorHandler extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = System.getLogger(PmiServer.class.getName());

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
    Throwable cause = thrown instanceof DecoderException ? thrown.getCause() : thrown;
    if (cause instanceof ProtocolException) {
      var _ = context.writeAndFlush(new Refused(String.valueOf(cause.getMessage())));
    }
    // Anyone can send bad bytes, so those must not be able to fill the log.
    boolean callersFault =
        cause instanceof ProtocolException
            || cause instanceof IOException
            || cause instanceof ReadTimeoutException;
    LOG.log(
        callersFault ? Level.DEBUG : Level.WARNING, () -> "closing " + context.channel(), thrown);
    var _ = context.close();
  }
}

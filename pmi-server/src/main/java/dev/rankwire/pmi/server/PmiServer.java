package dev.rankwire.pmi.server;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Handshake;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/**
 * Serves keys and barriers to the agents of many attempts, over TLS. It holds soft state only: it
 * can be stopped at any moment, and agents rebuild the state in whichever server they reach next.
 */
public final class PmiServer implements AutoCloseable {
  private static final int MAX_THREADS = 4;

  /** Each holds TLS buffers. A caller beyond these is turned away, and an agent calls again. */
  static final int MAX_UNAUTHENTICATED = 512;

  /** Agents ping every five seconds. */
  private static final int SILENCE_LIMIT_SECONDS = 60;

  private final EventLoopGroup threads;
  private final LiveAttempts attempts;
  private final int port;

  private PmiServer(EventLoopGroup threads, LiveAttempts attempts, int port) {
    this.threads = threads;
    this.attempts = attempts;
    this.port = port;
  }

  /** Listens on {@code address}, whose port may be 0. */
  public static PmiServer start(
      InetSocketAddress address, AttemptDirectory directory, AttemptListener listener)
      throws IOException {
    SslContext tls = EphemeralTls.newContext();
    LiveAttempts attempts = new LiveAttempts(listener);
    EventLoopGroup threads =
        new MultiThreadIoEventLoopGroup(
            Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()),
            new DefaultThreadFactory("pmi-server", true),
            NioIoHandler.newFactory());
    ChannelFuture bound =
        new ServerBootstrap()
            .group(threads)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childHandler(pipeline(tls, directory, attempts))
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stop(threads);
      throw new IOException("the PMI server cannot listen on " + address, bound.cause());
    }
    // An agent can reconnect between its attempt being forgotten and leaving the directory.
    var _ =
        threads.scheduleWithFixedDelay(
            () -> attempts.forgetAllBut(directory), 1, 1, TimeUnit.MINUTES);
    return new PmiServer(
        threads, attempts, ((InetSocketAddress) bound.channel().localAddress()).getPort());
  }

  public int port() {
    return port;
  }

  /** {@link AttemptProgress#NONE} if no agent of that attempt has reached this server. */
  public AttemptProgress progress(AttemptId id) {
    return attempts.progress(id);
  }

  /** Tells an attempt's agents to stop. Its {@link #progress} then says which of them have. */
  public void end(AttemptId id) {
    attempts.end(id);
  }

  /** Tells the agents of an ended attempt that wait for a restart in place what follows it. */
  public void follow(AttemptId id, Successor successor) {
    attempts.follow(id, successor);
  }

  /** Drops an attempt's state and connections. Its ranks, if any still run, are not affected. */
  public void forget(AttemptId id) {
    attempts.forget(id);
  }

  @Override
  public void close() {
    stop(threads);
  }

  private static void stop(EventLoopGroup threads) {
    var _ = threads.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private static ChannelInitializer<Channel> pipeline(
      SslContext tls, AttemptDirectory directory, LiveAttempts attempts) {
    UnauthenticatedConnections unauthenticated =
        new UnauthenticatedConnections(MAX_UNAUTHENTICATED);
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        InetAddress caller = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        if (!unauthenticated.enter(caller, channel)) {
          var _ = channel.close();
          return;
        }
        SslHandler encryption = tls.newHandler(channel.alloc());
        encryption.setHandshakeTimeoutMillis(Handshake.TIME_LIMIT.toMillis());
        channel
            .pipeline()
            .addLast(
                encryption,
                // Answers to requests that came together leave in one TLS record and one write.
                new FlushConsolidationHandler(),
                new ReadTimeoutHandler(SILENCE_LIMIT_SECONDS),
                new LinkMessageCodec(),
                new Throttle(),
                new HandshakeHandler(
                    directory, attempts, () -> unauthenticated.leave(caller, channel)),
                new ErrorHandler());
      }
    };
  }
}

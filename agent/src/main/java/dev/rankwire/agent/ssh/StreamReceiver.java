package dev.rankwire.agent.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rankwire.agent.process.Descriptor;
import dev.rankwire.pmi.protocol.LinkMessage.CallVerb;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Writes what a {@link StreamSender} sends into a pipe. The sender's window bounds its queue. */
final class StreamReceiver {
  private final CallChannel wire;
  private final int stream;
  private final Descriptor pipe;

  /** Most streams are silent most of the time, and hold no thread then. */
  private final ExecutorService writer =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().daemon().name("call-receiver").factory());

  StreamReceiver(CallChannel wire, int stream, Descriptor pipe) {
    this.wire = wire;
    this.stream = stream;
    this.pipe = pipe;
  }

  void write(String piece) {
    if (!writer.isShutdown()) {
      writer.execute(
          () -> {
            boolean written = pipe.write(piece.getBytes(ISO_8859_1), piece.length());
            wire.send(written ? CallVerb.TAKEN : CallVerb.UNREAD, stream);
          });
    }
  }

  /** Closes the pipe once all has been written. May be repeated. */
  void end() {
    if (!writer.isShutdown()) {
      writer.execute(pipe::close);
      writer.shutdown();
    }
  }
}

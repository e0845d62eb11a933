package dev.rankwire.pmi.server;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.ProtocolException;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.util.concurrent.atomic.AtomicLong;

/** A proven agent's stream, in small pieces. Its attempt gives back all the memory that it took. */
public final class ServerFuzzer {
  private static final int PIECE_BYTES = 7;

  private ServerFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    AtomicLong keyBytes = new AtomicLong();
    LiveAttempt attempt = new LiveAttempt(new AttemptId("job", 1), 1, (_, _) -> {}, keyBytes);
    EmbeddedChannel agent =
        new EmbeddedChannel(new LinkMessageCodec(), new AgentSession(attempt, 0));
    try {
      for (int next = 0; next < data.length; next += PIECE_BYTES) {
        agent.writeInbound(
            Unpooled.wrappedBuffer(data, next, Math.min(PIECE_BYTES, data.length - next)));
      }
    } catch (ProtocolException | DecoderException refused) {
      if (refused instanceof DecoderException
          && !(refused.getCause() instanceof ProtocolException)) {
        throw refused;
      }
    }
    agent.releaseOutbound();
    attempt.close();
    assertEquals(0, keyBytes.get());
  }
}

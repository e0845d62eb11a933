package dev.rankwire.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.rankwire.pmi.protocol.LinkCodec;
import dev.rankwire.pmi.protocol.LinkMessage;
import dev.rankwire.pmi.protocol.ProtocolException;
import java.nio.ByteBuffer;

/** One message on an agent's link. Whatever is accepted survives being passed on. */
public final class LinkFuzzer {
  private LinkFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    LinkMessage message;
    try {
      message = LinkCodec.decode(ByteBuffer.wrap(data));
    } catch (ProtocolException refused) {
      return;
    }
    byte[] passedOn = LinkCodec.encode(message);
    assertArrayEquals(passedOn, LinkCodec.encode(LinkCodec.decode(ByteBuffer.wrap(passedOn))));
  }
}

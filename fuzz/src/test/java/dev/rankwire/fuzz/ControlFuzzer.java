package dev.rankwire.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rankwire.pmi.protocol.ByteSource;
import dev.rankwire.pmi.protocol.ControlMessage;
import dev.rankwire.pmi.protocol.ProtocolException;

/** The control socket between a Java rank and its agent. What is read can be passed on. */
public final class ControlFuzzer {
  private ControlFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    ByteSource source = Inputs.sourceOf(data);
    for (ControlMessage message = next(source); message != null; message = next(source)) {
      assertEquals(message, ControlMessage.read(Inputs.sourceOf(message.encode())));
    }
  }

  private static ControlMessage next(ByteSource source) {
    try {
      return ControlMessage.read(source);
    } catch (ProtocolException refused) {
      return null;
    }
  }
}

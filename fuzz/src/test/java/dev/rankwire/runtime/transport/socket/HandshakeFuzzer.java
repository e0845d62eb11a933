package dev.rankwire.runtime.transport.socket;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rankwire.fuzz.Inputs;
import dev.rankwire.runtime.transport.JobSecretExchange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** Arbitrary bytes at either end of a handshake never authenticate, and few of them are read. */
public final class HandshakeFuzzer {
  private static final int MAX_READ_BYTES = 72;
  private static final Handshake HANDSHAKE =
      new Handshake(JobSecretExchange.run(Inputs.firstRankOf(4)), 0, 4);

  private HandshakeFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    try (ScriptedSocket client = new ScriptedSocket(data);
        ScriptedSocket server = new ScriptedSocket(data)) {
      assertThrows(IOException.class, () -> HANDSHAKE.asServer(client));
      assertThrows(IOException.class, () -> HANDSHAKE.asClient(server, 1));
      assertTrue(data.length - client.input.available() <= MAX_READ_BYTES);
    }
  }

  private static final class ScriptedSocket extends Socket {
    final ByteArrayInputStream input;

    ScriptedSocket(byte[] data) {
      input = new ByteArrayInputStream(data);
    }

    @Override
    public InputStream getInputStream() {
      return input;
    }

    @Override
    public OutputStream getOutputStream() {
      return OutputStream.nullOutputStream();
    }
  }
}

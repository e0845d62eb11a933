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

/** A stranger at either end of a rank's socket, who is never believed and cannot say much. */
public final class HandshakeFuzzer {
  private static final int MAX_READ_BYTES = 72;
  private static final Handshake HANDSHAKE =
      new Handshake(JobSecretExchange.run(Inputs.firstRankOf(4)), 0, 4);

  private HandshakeFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    try (Stranger caller = new Stranger(data);
        Stranger callee = new Stranger(data)) {
      assertThrows(IOException.class, () -> HANDSHAKE.asServer(caller));
      assertThrows(IOException.class, () -> HANDSHAKE.asClient(callee, 1));
      assertTrue(data.length - caller.words.available() <= MAX_READ_BYTES);
    }
  }

  private static final class Stranger extends Socket {
    final ByteArrayInputStream words;

    Stranger(byte[] data) {
      words = new ByteArrayInputStream(data);
    }

    @Override
    public InputStream getInputStream() {
      return words;
    }

    @Override
    public OutputStream getOutputStream() {
      return OutputStream.nullOutputStream();
    }
  }
}

package dev.rankwire.runtime.transport.tcp;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rankwire.fuzz.Inputs;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.transport.FlushTimer;
import dev.rankwire.runtime.transport.FrameSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;

/**
 * A peer's stream, after a byte that says how to cut it. The link reads native memory unchecked, so
 * its frames are compared with those of a plain reading.
 */
public final class TcpFuzzer {
  private TcpFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    if (data.length == 0) {
      return;
    }
    ByteBuffer stream = ByteBuffer.wrap(data, 1, data.length - 1).slice();
    ByteArrayOutputStream delivered = new ByteArrayOutputStream();
    SocketMemory memory = new SocketMemory(0);
    TcpLink link = new TcpLink(1, memory, new FlushTimer("unused", 1, () -> {}), _ -> {});
    // A Unix socket has the bytes ready as soon as they are written.
    try (memory;
        ServerSocketChannel door =
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(null);
        SocketChannel peer = SocketChannel.open(door.getLocalAddress());
        SocketChannel own = door.accept()) {
      Files.delete(((UnixDomainSocketAddress) door.getLocalAddress()).getPath());
      own.configureBlocking(false);
      link.connected(own);
      FrameSink sink = recorder(delivered);
      int piece = 1 + 19 * (data[0] & 0xff);
      for (int next = 0; next < stream.limit() && link.failure() == null; next += piece) {
        peer.write(stream.slice(next, Math.min(piece, stream.limit() - next)));
        while (link.receive(sink)) {}
      }
    }

    int whole = 0;
    boolean oversized = false;
    while (!oversized && stream.limit() - whole >= TcpHeader.BYTES) {
      long length = stream.order(ByteOrder.nativeOrder()).getLong(whole);
      oversized = Long.compareUnsigned(length, TcpLink.MAX_PAYLOAD) > 0;
      if (oversized || whole + TcpHeader.BYTES + length > stream.limit()) {
        break;
      }
      whole += TcpHeader.BYTES + (int) length;
    }
    assertEquals(stream.slice(0, whole), ByteBuffer.wrap(delivered.toByteArray()));
    assertEquals(oversized, link.failure() != null);
  }

  /** Writes each frame down as it was on the wire. */
  private static FrameSink recorder(ByteArrayOutputStream frames) {
    return Inputs.stub(
        FrameSink.class,
        (_, frame) -> {
          int length = (int) frame[5];
          ByteBuffer header = ByteBuffer.allocate(TcpHeader.BYTES).order(ByteOrder.nativeOrder());
          header
              .putLong(length)
              .putLong((long) frame[1])
              .putLong((long) frame[2])
              .putLong((long) frame[3]);
          frames.writeBytes(header.array());
          frames.writeBytes(NativeMemory.toBytes((long) frame[4], length));
          return null;
        });
  }
}

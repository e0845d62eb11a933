package dev.rankwire.runtime.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
import org.junit.jupiter.api.Test;

class SocketBufferTest {
  private static final int FRAME_BYTES = 128 * 1024;
  private static final long LIMIT = 1 << 20;

  @Test
  void manyPeersThatEachHadALongFrameStayWithinTheLimit() {
    int peers = 100;
    try (SocketMemory memory = new SocketMemory(LIMIT)) {
      for (int peer = 0; peer < peers; peer++) {
        SocketBuffer buffer = new SocketBuffer(memory);
        NativeMemory.putLong(buffer.append(Long.BYTES), peer);
        buffer.append(FRAME_BYTES);
        buffer.makeRoomFor(TcpHeader.BYTES);
        assertThat(NativeMemory.getLong(buffer.address())).isEqualTo(peer);
        buffer.consume(buffer.size());
        buffer.makeRoomFor(TcpHeader.BYTES);
      }
      assertThat(memory.blocks().usedBytes()).isBetween(LIMIT / 2, LIMIT + peers * 4096L);
    }
  }
}

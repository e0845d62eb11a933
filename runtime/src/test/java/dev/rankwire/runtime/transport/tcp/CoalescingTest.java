package dev.rankwire.runtime.transport.tcp;

import static java.net.StandardSocketOptions.TCP_NODELAY;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CoalescingTest {
  @AutoClose private final SocketChannel socket = SocketChannel.open();
  private final Coalescing burst = new Coalescing();

  CoalescingTest() throws IOException {
    socket.setOption(TCP_NODELAY, true);
  }

  /** How many of so many frames, so many nanoseconds apart, are held. */
  private long held(int frames, long gap) {
    return LongStream.range(0, frames).filter(i -> burst.extend(socket, i * gap)).count();
  }

  @Test
  void aQuickRunIsHeldFromItsFifthFrameUntilAPoll() throws IOException {
    assertThat(held(10, 1_000)).isEqualTo(6);
    assertThat(socket.getOption(TCP_NODELAY)).isFalse();

    assertThat(burst.release(socket)).isTrue();
    assertThat(socket.getOption(TCP_NODELAY)).isTrue();
    assertThat(burst.isHolding()).isFalse();
  }

  @Test
  void framesWithWorkBetweenThemAreNeverHeld() throws IOException {
    assertThat(held(10, 100_000)).isZero();
    assertThat(socket.getOption(TCP_NODELAY)).isTrue();
  }

  @Test
  void anEndlessRunMustPoll() {
    assertThat(held(1_000, 1_000)).isEqualTo(64);
  }
}

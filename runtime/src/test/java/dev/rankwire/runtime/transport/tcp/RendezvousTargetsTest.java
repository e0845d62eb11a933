package dev.rankwire.runtime.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.transport.BulkTransfer.Exposure;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RendezvousTargetsTest {
  private final SocketMemory memory = new SocketMemory(0);
  private final SocketBuffer incoming = new SocketBuffer(memory);
  private final RendezvousTargets targets = new RendezvousTargets(incoming, memory);
  private final byte[] target = new byte[200];
  private final Exposure exposure = targets.open(Region.of(target));

  private static byte[] ones(int count) {
    byte[] bytes = new byte[count];
    Arrays.fill(bytes, (byte) 1);
    return bytes;
  }

  private void arrive(int bytes) {
    Region.of(ones(bytes)).read(0, incoming.append(bytes), bytes);
    targets.takeBuffered();
  }

  @ParameterizedTest
  @CsvSource({"-1, 64", "1, 64", "4294967296, 64", "0, 0", "0, -64", "0, 201", "0, 65"})
  void aPieceMustFitAnOpenTarget(long number, long length) {
    assertThat(targets.startPiece(number, length)).isFalse();
    assertThat(targets.isInsidePiece()).isFalse();
  }

  @Test
  void anArrayIsFilledInWholeLinesUntilTheEnd() {
    assertThat(targets.startPiece(RendezvousTargets.numberOf(exposure.descriptor()), 200)).isTrue();
    arrive(100);
    assertThat(target).isEqualTo(Arrays.copyOf(ones(64), 200));
    assertThat(exposure.isFilled()).isFalse();

    arrive(105);
    assertThat(exposure.isFilled()).isTrue();
    assertThat(target).isEqualTo(ones(200));
    assertThat(incoming.size()).isEqualTo(5);
    assertThat(targets.startPiece(0, 64)).isFalse();
  }

  @Test
  void aReceiveThatHasGivenUpIsNeverWrittenAgain() {
    assertThat(targets.startPiece(0, 128)).isTrue();
    arrive(64);
    exposure.close();
    arrive(64);

    assertThat(target).isEqualTo(Arrays.copyOf(ones(64), 200));
    assertThat(incoming.isEmpty()).isTrue();
    assertThat(targets.startPiece(0, 64)).isFalse();
  }
}

package dev.rankwire.runtime.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointHeaderTest {
  private static CheckpointHeader named(String first, String second) {
    return new CheckpointHeader(
        1,
        1,
        0,
        List.of(
            new CheckpointHeader.Entry(first, 'D', 4096, 0),
            new CheckpointHeader.Entry(second, 'D', 8, 0)));
  }

  private static CheckpointHeader reread(CheckpointHeader header)
      throws DamagedCheckpointException {
    byte[] bytes = header.encode();
    return CheckpointHeader.decode(
        Arrays.copyOfRange(bytes, CheckpointHeader.PREFIX_BYTES, bytes.length));
  }

  @Test
  void aBufferIsNamedOnce() throws DamagedCheckpointException {
    assertThat(reread(named("x", "y"))).isEqualTo(named("x", "y"));
    assertThatThrownBy(() -> reread(named("x", "x"))).hasMessageContaining("malformed");
  }
}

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
            new CheckpointHeader.Entry(first, 'D', 4096, 0, null),
            new CheckpointHeader.Entry(second, 'D', 8, 0, null)));
  }

  private static CheckpointHeader reread(CheckpointHeader header)
      throws DamagedCheckpointException {
    byte[] bytes = header.encode();
    return CheckpointHeader.decode(
        header.version(), Arrays.copyOfRange(bytes, CheckpointHeader.PREFIX_BYTES, bytes.length));
  }

  private static CheckpointHeader blockOfTen(long start, long length, long bytes) {
    var block =
        new CheckpointHeader.GlobalBlock(
            Box.whole(10), new Box(new long[] {start}, new long[] {length}));
    return new CheckpointHeader(
        1, 1, 0, List.of(new CheckpointHeader.Entry("x", 'B', bytes, 0, block)));
  }

  @Test
  void aBlockLiesInItsArrayAndIsAsLongAsItsData() throws DamagedCheckpointException {
    assertThat(reread(blockOfTen(6, 4, 4))).isEqualTo(blockOfTen(6, 4, 4));
    for (CheckpointHeader header :
        List.of(blockOfTen(7, 4, 4), blockOfTen(-1, 4, 4), blockOfTen(6, 4, 5))) {
      assertThatThrownBy(() -> reread(header)).hasMessageContaining("malformed");
    }
  }

  @Test
  void aBufferIsNamedOnce() throws DamagedCheckpointException {
    assertThat(reread(named("x", "y"))).isEqualTo(named("x", "y"));
    assertThatThrownBy(() -> reread(named("x", "x"))).hasMessageContaining("malformed");
  }
}

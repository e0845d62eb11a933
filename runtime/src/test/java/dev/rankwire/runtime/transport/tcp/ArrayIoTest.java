package dev.rankwire.runtime.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Receive;
import dev.rankwire.runtime.messaging.Send;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ArrayIoTest {
  private static final int LONGS = 1_200_003;

  @Test
  void arraysGoInPlaceOnceEnoughHaveBeenCopied() {
    ArrayIo arrays = new ArrayIo();
    Region message = Region.of(new long[1 << 20]).slice(8, 6 << 20);
    for (int i = 0; i < 5; i++) {
      assertThat(arrays.segmentOf(message)).isNull();
    }

    assertThat(arrays.segmentOf(message).byteSize()).isEqualTo(6 << 20);
    assertThat(arrays.segmentOf(Region.of(new boolean[1 << 20]))).isNull();
  }

  @Test
  void partsOfArraysCrossBothWaysWhileTheCollectorMovesThem() {
    ThreadJob.spread(2)
        .run(
            rank -> {
              int peer = 1 - rank.world().rank();
              for (int round = 0; round < 4; round++) {
                long[] in = new long[LONGS + 2];
                Receive receive =
                    rank.messenger()
                        .receive(Region.of(in).slice(8, 8L * LONGS), rank.world(), peer, 0);
                Region out = Region.of(values(2 * round + 1 - peer));
                Send send = rank.messenger().send(out, rank.world(), peer, 0);
                for (int polls = 0; !receive.isDone() || !send.isDone(); ) {
                  if (rank.progress().poll() && ++polls == 4) {
                    System.gc();
                  }
                }
                assertThat(Arrays.mismatch(in, 1, LONGS + 1, values(2 * round + peer), 0, LONGS))
                    .isEqualTo(-1);
                assertThat(in[0] | in[LONGS + 1]).isZero();
              }
            });
  }

  private static long[] values(int seed) {
    return new SplittableRandom(seed).longs(LONGS).toArray();
  }
}

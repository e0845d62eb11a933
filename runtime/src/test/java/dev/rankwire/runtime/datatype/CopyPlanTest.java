package dev.rankwire.runtime.datatype;

import static dev.rankwire.runtime.datatype.TypeConstructors.contiguous;
import static dev.rankwire.runtime.datatype.TypeConstructors.struct;
import static dev.rankwire.runtime.datatype.TypeConstructors.vector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.datatype.CopyPlan.Loop;
import dev.rankwire.runtime.datatype.CopyPlan.Run;
import dev.rankwire.runtime.memory.Region;
import org.junit.jupiter.api.Test;

class CopyPlanTest {
  private static final TypeMap DOUBLE = TypeMap.of(BasicType.DOUBLE);

  @Test
  void aVectorIsOneLoopWhateverItsCount() {
    long count = 1L << 40;
    assertThat(vector(count, 3, 40, DOUBLE).plan())
        .isEqualTo(new Loop(count, 40, new Run(0, 24), count * 24));
  }

  @Test
  void loopsThatContinueEachOtherBecomeOne() {
    assertThat(vector(5, 1, 64, vector(4, 1, 16, DOUBLE)).plan())
        .isEqualTo(new Loop(20, 16, new Run(0, 8), 160));
  }

  @Test
  void blocksThatTouchAreOneRunAndNeedNoLayout() {
    TypeMap touching = struct(new int[] {2, 1}, new long[] {0, 16}, i -> DOUBLE);
    assertThat(contiguous(10, touching).plan()).isEqualTo(new Run(0, 240));
    double[] array = new double[30];
    assertThat(touching.select(Region.of(array), 0, 10).array()).isSameAs(array);
  }
}

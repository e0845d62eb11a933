package dev.rankwire.runtime.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/**
 * The build runs suites with and without {@code Unsafe}. Each run must be the kind that it says.
 */
class UnsafeAccessTest {
  @Test
  void isAllowedOrDeniedAsTheBuildSays() {
    boolean denied = Boolean.getBoolean("rankwire.test.unsafeDenied");
    ByteBuffer direct = ByteBuffer.allocateDirect(1);

    assertThat(Region.of(direct).isUnchecked()).isEqualTo(!denied);
    if (denied) {
      // The JVM itself refuses, so no other test can reach memory this way unnoticed.
      assertThatThrownBy(() -> Unchecked.addressOf(direct))
          .hasCauseInstanceOf(UnsupportedOperationException.class);
    } else {
      assertThat(Unchecked.addressOf(direct)).isEqualTo(Region.of(direct).address());
    }
  }
}

package dev.rankwire.agent.process;

import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.rankwire.os.ResourceLimit;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OpenFileLimitTest {
  @Test
  void podZeroRefusesMorePodsThanItCouldAccept() throws IOException {
    long limit = ResourceLimit.OPEN_FILES.soft();
    OpenFileLimit.requireRoomForLinks(1);
    assertThatIOException()
        .isThrownBy(() -> OpenFileLimit.requireRoomForLinks(limit - 10))
        .withMessageContainingAll("limit of " + limit + " open files", "ulimit -n");
  }
}

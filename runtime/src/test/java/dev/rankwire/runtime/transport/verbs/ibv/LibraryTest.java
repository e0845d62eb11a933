package dev.rankwire.runtime.transport.verbs.ibv;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.runtime.transport.TransportException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  @Test
  void aLibraryThatDoesNotLoadComesWithTheDynamicLinkersReason(@TempDir Path folder) {
    assertThatThrownBy(() -> Library.loadBundled(folder))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining(folder + "/libibverbs-rankwire.so.1: cannot open shared object");
  }
}

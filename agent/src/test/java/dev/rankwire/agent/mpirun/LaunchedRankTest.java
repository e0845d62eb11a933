package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.process.Descriptor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchedRankTest {
  @TempDir Path folder;

  /** This process stands for the rank. Hydra lets a farm's other tasks run on when one fails. */
  @Test
  void onlyAProgramWithAnMpiLibraryCanBeLeftWaitingByHydra() throws IOException {
    Descriptor.Pair socket = Descriptor.socketPair();
    int self = (int) ProcessHandle.current().pid();
    LaunchedRank rank =
        new LaunchedRank(self, 1, 0, 2, false, Integer.toString(socket.first().number()));
    Path library = Files.writeString(folder.resolve("libmpi.so.12"), "code");
    try (Arena arena = Arena.ofConfined();
        FileChannel file = FileChannel.open(library)) {
      assertThat(rank.isConnectedToHydra()).isFalse();
      var _ = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), arena);
      assertThat(rank.isConnectedToHydra()).isTrue();
    } finally {
      socket.first().close();
      socket.second().close();
    }
  }
}

package dev.rankwire.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallerTest {
  @Test
  void theHostsFileKeepsThePodsOwnEntriesAndAnyUserCanAddToIt(@TempDir Path etc, @TempDir Path to)
      throws IOException {
    Path own = Files.writeString(etc.resolve("hosts"), "127.0.0.1 localhost");

    Installer.prepareMounts(own, to);
    Installer.prepareMounts(own, to);

    assertThat(to.resolve("hosts")).hasContent("127.0.0.1 localhost");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(to.resolve("hosts"))))
        .isEqualTo("rw-rw-rw-");
    assertThat(to.resolve("mpi")).isEmptyDirectory();
  }

  @Test
  void copiesWhatPodsNeedForAnyUserAndCanBeRepeated(@TempDir Path from, @TempDir Path to)
      throws IOException {
    Files.createDirectories(from.resolve("lib/cli"));
    Files.writeString(from.resolve("lib/cli/big.jar"), "not needed");
    Path tool = Files.writeString(from.resolve("lib/tool"), "tool");
    Files.setPosixFilePermissions(tool, PosixFilePermissions.fromString("r-x------"));
    Files.createSymbolicLink(from.resolve("link"), Path.of("lib/tool"));

    Installer.copy(from, to);
    Installer.copy(from, to);

    assertThat(to.resolve("link")).isSymbolicLink().hasContent("tool");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(to.resolve("lib/tool"))))
        .isEqualTo("rwxr-xr-x");
    assertThat(to.resolve("lib/cli")).doesNotExist();
  }
}

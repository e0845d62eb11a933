package dev.rankwire.e2e.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.rankwire.e2e.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The unpacked archive, read-only, for a user who is not root and has no Java. */
@Tag("release")
class ArchiveTest {
  @TempDir static Path folder;
  private static Path home;
  private static Path programs;

  @BeforeAll
  static void unpack() throws IOException {
    home = Release.unpackIn(folder);
    programs = Files.createDirectory(folder.resolve("bin"));
    for (String name : List.of("readlink", "dirname")) {
      String found = Command.of("sh", "-c", "command -v " + name).run().orThrow().strip();
      Files.createSymbolicLink(programs.resolve(name), Path.of(found));
    }
    Command.of("chmod", "a+rx", folder.toString(), programs.toString(), home.getParent().toString())
        .run()
        .orThrow();
    Command.of("chmod", "-R", "a-w", home.toString()).run().orThrow();
  }

  private static String run(String... words) {
    Command command =
        new UnixSystem().getUid() == 0
            ? Command.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env")
            : Command.of("env");
    return command
        .with("-i", "-C", home.toString(), "PATH=" + programs)
        .with(words)
        .run()
        .orThrow();
  }

  @Test
  void runsAnExample() {
    assertThat(run("bin/rankwire", "run", "-f", "examples/heat.yaml"))
        .contains("200 x 200 cells", "matches the serial run");
  }

  @Test
  void compilesAndRunsASourceFile() {
    String source = "examples/src/main/java/dev/rankwire/examples/Pi.java";
    assertThat(run("bin/rankwire", "mpiexec", "-n", "2", "java", source)).contains("3.14159265");
  }

  @Test
  void theKubectlPluginWorksThroughALinkAndHasTheReleasesVersion() throws IOException {
    Files.createSymbolicLink(
        programs.resolve("kubectl-rankwire"), home.resolve("bin/kubectl-rankwire"));
    assertThat(run("kubectl-rankwire", "--version").strip())
        .isEqualTo("Rankwire " + Release.VERSION);
  }

  @Test
  void classDataIsStillSharedAfterTheMove() {
    assertThat(run("bin/java", "-Xshare:on", "--version")).contains("sharing");
  }

  @Test
  void holdsWhatItsManualAndLicencesNeed() {
    assertThat(home.resolve("examples/heat.yaml"))
        .content(UTF_8)
        .contains("image: rankwire/examples:" + Release.VERSION);
    for (String name : List.of("LICENSE", "THIRD-PARTY-NOTICES.txt", "install.yaml")) {
      assertThat(home.resolve(name)).hasSameBinaryContentAs(Release.FOLDER.resolve(name));
    }
    assertThat(home.resolve("legal/java.base/LICENSE")).isNotEmptyFile();
    assertThat(home.resolve("docs/guides/installing.md")).isNotEmptyFile();
    assertThat(home.resolve("charts/rankwire/Chart.yaml")).isNotEmptyFile();
  }
}

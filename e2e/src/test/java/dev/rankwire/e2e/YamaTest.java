package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in the guest, whose kernel has Yama, and whose setting of it disturbs nobody. */
@Tag("softroce")
class YamaTest {
  private static final String PROGRAM = "cli/src/test/resources/programs/SingleCopy.java";

  /** Setting the scope needs the capability that is then dropped. */
  private static final String RESTRICTED =
      "echo 1 >/proc/sys/kernel/yama/ptrace_scope; exec setpriv --bounding-set -sys_ptrace \"$@\"";

  /** Each rank is the child of a shell of its own. Yama does not restrict CAP_SYS_PTRACE. */
  @Test
  void singleCopyWorksWhereAProcessMayNotReachItsSiblings(@TempDir Path classes) {
    Command.of("bin/rankwire", "javac", "-d", classes.toString(), PROGRAM).run().orThrow();
    String script =
        """
        sleep 60 >/dev/null 2>&1 &
        head -c 0 /proc/$!/mem 2>/dev/null || echo refused
        kill $!
        bin/rankwire mpiexec -n 2 sh -c 'java -cp "$0" SingleCopy; exit $?' "$0"
        """;
    String output =
        Command.of("bin/softroce", "sh", "-ec", RESTRICTED, "sh")
            .with("sh", "-ec", script, classes.toString())
            .run()
            .orThrow();

    assertThat(output.lines()).containsExactly("refused", "8 MiB in one copy, 0 refusals");
  }
}

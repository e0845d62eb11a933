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

  /** Each rank is the child of a shell of its own. Yama does not restrict CAP_SYS_PTRACE. */
  @Test
  void singleCopyWorksWhereAProcessMayNotReachItsSiblings(@TempDir Path classes) {
    Command.of("bin/rankwire", "javac", "-d", classes.toString(), PROGRAM).run().orThrow();
    String script =
        """
        echo 1 >/proc/sys/kernel/yama/ptrace_scope
        sleep 5 >/dev/null 2>&1 &
        head -c 0 /proc/$!/mem 2>/dev/null || echo refused
        bin/rankwire mpiexec -n 2 sh -c 'java -cp "$0" SingleCopy; exit $?' "$0"
        """;
    String output =
        Command.of("bin/softroce", "setpriv", "--bounding-set", "-sys_ptrace")
            .with("sh", "-ec", script, classes.toString())
            .run()
            .orThrow();

    assertThat(output.lines()).containsExactly("refused", "8 MiB in one copy, 0 refusals");
  }
}

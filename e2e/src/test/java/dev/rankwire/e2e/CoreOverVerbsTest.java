package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The programs of {@link CollectivesTest} and {@link CoreApiTest}, in one boot of the guest. */
@Tag("softroce")
class CoreOverVerbsTest {
  @Test
  void collectivesAndTheRestOfTheApiWork() {
    CollectivesTest.compile();
    CoreApiTest.compile();
    String script =
        """
        bin/rankwire mpiexec -n 3 java -cp e2e/target/every-collective EveryCollective 3 20000
        bin/rankwire mpiexec -n 3 java -cp e2e/target/open-mpi-style OpenMpiStyle
        """;
    Result result =
        Command.of("bin/softroce", "sh", "-ec", script).env("RANKWIRE_TRANSPORTS", "verbs").run();
    assertThat(result.orThrow())
        .startsWith("every collective is right on 3 ranks\nall is well with Rankwire");
  }
}

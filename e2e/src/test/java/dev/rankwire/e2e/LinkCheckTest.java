package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An emulated link may well be judged slow, so these ask only whether it works. */
@Tag("softroce")
class LinkCheckTest {
  @Test
  void measuresTheLinksThatWorkAndNamesThoseOfAPortWhoseCableIsCut() {
    // Ranks 0 and 1 share a port, whose packets to itself need no cable.
    String script =
        """
        ip link set port1 nomaster
        links="-jar benchmarks/target/benchmarks.jar links"
        bin/rankwire mpiexec -n 2 env RANKWIRE_VERBS_DEVICES=rxe0 java $links \\
          : -n 1 env RANKWIRE_VERBS_DEVICES=rxe1 java $links
        """;
    Result result =
        Command.of("bin/softroce", "sh", "-ec", script)
            .env("RANKWIRE_VERBS_ACK_TIMEOUT", "16")
            .run();

    assertThat(result.status()).as(result.output()).isEqualTo(1);
    assertThat(result.stdout())
        .containsPattern("rank-0 rxe0:1 \\| rank-1 \\| [\\d.]+ \\| [\\d.]+ \\| (ok|slow)")
        .containsPattern("rank-1 rxe0:1 \\| rank-0 \\| [\\d.]+ \\| [\\d.]+ \\| (ok|slow)")
        .contains(
            "rank-2 rxe1:1 is slow or broken to every other node",
            "rank-0 rxe0:1 to rank-2 is broken: ",
            "RDMA works here.");
  }
}

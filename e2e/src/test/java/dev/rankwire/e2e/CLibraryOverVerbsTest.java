package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A binary of MVAPICH's on Rankwire's C library, in the Soft-RoCE guest. */
@Tag("softroce")
class CLibraryOverVerbsTest {
  private static final String SCRIPT =
      """
      . bin/lib/common.sh
      . bin/lib/peers.sh
      install_peer mvapich
      RANKWIRE_TRANSPORTS=verbs bin/softroce bin/rankwire mpiexec -n 2 --library rankwire \\
        "$CACHE/peers/mvapich/libexec/osu-micro-benchmarks/mpi/collective/osu_alltoall" -c -m 4096:262144:8 -i 1 -x 1
      """;

  @Test
  void anOsuBenchmarkValidatesShortAndLongMessages() {
    assertThat(Command.of("bash", "-ec", SCRIPT).run().orThrow().lines())
        .filteredOn(line -> line.matches("\\d+ .*"))
        .hasSize(3)
        .allMatch(line -> line.contains("Pass"));
  }
}

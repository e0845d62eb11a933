package mpi;

import static mpi.ProcessGroups.countersOfLinkTo;
import static mpi.ProcessGroups.parentOf;
import static mpi.ProcessGroups.run;
import static mpi.ProcessGroups.spawn;
import static mpi.ProcessGroups.trade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.registry.TransportCounters;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("softroce")
class DynamicProcessesOverVerbsTest {
  /** The child has no fabric until it meets its parents, and each knows it by another number. */
  @ParameterizedTest
  @CsvSource({"'verbs,tcp',8", "verbs,0"})
  void aChildReachesItsParentsByConnectionsAndByDatagrams(String transports, String connections) {
    Body<Intracomm> merged =
        all -> {
          trade(all, 10_000);
          assertThat(countersOfLinkTo(all, (all.getRank() + 1) % 3))
              .isEqualTo(TransportCounters.VERBS);
        };
    run(
        ThreadJob.spread(2)
            .with("TRANSPORTS", transports)
            .with("VERBS_DEVICES", "rxe0")
            .with("VERBS_CONNECTED_PEERS", connections),
        world -> merged.run(spawn(world, "2").merge(false)),
        world -> merged.run(parentOf(world).merge(true)));
  }
}

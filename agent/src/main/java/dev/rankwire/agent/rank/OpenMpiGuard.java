package dev.rankwire.agent.rank;

import dev.rankwire.agent.output.Tail;
import dev.rankwire.pmi.protocol.Failure;
import java.time.Duration;
import java.util.Map;

/**
 * Open MPI does not speak PMI, and would silently run as many jobs of one rank each. So ranks are
 * told to use a component of Open MPI's that does not exist. That makes its {@code MPI_Init} fail,
 * naming the component, and means nothing to any other program.
 */
final class OpenMpiGuard {
  private static final String COMPONENT = "rankwire_cannot_launch_open_mpi";
  private static final Duration LAST_WORDS = Duration.ofMillis(200);

  private OpenMpiGuard() {}

  static void set(Map<String, String> environment) {
    environment.put("OMPI_MCA_pml", COMPONENT);
  }

  /** The same failure, with a clear cause if the rank failed on that missing component. */
  static Failure explain(Failure failure, Tail output) {
    if (output.finalText(LAST_WORDS).lines().noneMatch(OpenMpiGuard::showsOpenMpi)) {
      return failure;
    }
    return failure.withCause(
        "uses Open MPI, which does not speak PMI, so each rank would run as a job of its own."
            + " Start it with its own mpirun, in a job with launch: Mpirun.");
  }

  /**
   * A script that prints its environment names the component too, but not like this. Version 4
   * never gets that far in a pod with no ssh or a read-only root, and is recognized by its last
   * output.
   */
  private static boolean showsOpenMpi(String line) {
    return (line.startsWith("Component:") && line.contains(COMPONENT))
        || line.contains("ompi_mpi_init: ompi_rte_init failed");
  }
}

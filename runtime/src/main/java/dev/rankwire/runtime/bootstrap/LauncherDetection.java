package dev.rankwire.runtime.bootstrap;

import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.util.Map;

/** Finds out from the environment which launcher, if any, started this process. */
public final class LauncherDetection {
  /** Slurm sets it beside PMI_FD when it offers PMI-2. */
  private static final String PMI_2_JOB = "PMI_JOBID";

  private LauncherDetection() {}

  /**
   * Joins the job. From then on, an exception that leaves {@code main} ends the whole job.
   *
   * @throws BootstrapException if there is a launcher, but it cannot be used
   */
  public static Bootstrap fromEnvironment(Map<String, String> environment) {
    Bootstrap bootstrap =
        environment.containsKey(RankEnvironment.PMI_FD) ? overPmi(environment) : alone(environment);
    MainExceptionHandler.install(bootstrap);
    return bootstrap;
  }

  /** The size of the job as the launcher states it, which is known before joining. */
  public static String statedSize(Map<String, String> environment) {
    return environment.getOrDefault(RankEnvironment.PMI_SIZE, "1");
  }

  private static Bootstrap overPmi(Map<String, String> environment) {
    int rank = number(environment, RankEnvironment.PMI_RANK);
    int size = number(environment, RankEnvironment.PMI_SIZE);
    if (rank >= size) {
      throw new BootstrapException("PMI_RANK is " + rank + ", but PMI_SIZE is only " + size);
    }
    InheritedSocket control =
        environment.containsKey(RankEnvironment.CONTROL_FD)
            ? new InheritedSocket(number(environment, RankEnvironment.CONTROL_FD))
            : null;
    InheritedSocket socket = new InheritedSocket(number(environment, RankEnvironment.PMI_FD));
    String job = environment.get(PMI_2_JOB);
    PmiClient pmi =
        control == null && job != null
            ? new Pmi2Client(socket, rank, job)
            : new Pmi1Client(socket, control != null);
    boolean spawned = "1".equals(environment.get(SpawnRequest.SPAWNED_VARIABLE));
    return new PmiBootstrap(rank, size, spawned, pmi, socket, control);
  }

  private static Bootstrap alone(Map<String, String> environment) {
    // The agent sets some of the names below too. What is run beside its ranks is alone on purpose.
    if (environment.containsKey(RankEnvironment.RANK)) {
      return new SingletonBootstrap();
    }
    // Under these launchers every process would silently take itself for the whole job.
    for (String name :
        new String[] {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_ID", "SLURM_PROCID"}) {
      if (!environment.getOrDefault(name, "0").equals("0")) {
        throw new BootstrapException(
            "this process was started by a launcher that offers no PMI_FD ("
                + name
                + " is set). Start it with rankwire mpiexec, MPICH's mpiexec or srun --mpi=pmi2.");
      }
    }
    return new SingletonBootstrap();
  }

  private static int number(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    try {
      int number = Integer.parseInt(value);
      if (number >= 0) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Reported below, like a negative number.
    }
    throw new BootstrapException(
        "the launcher must set " + name + " to a number, but it is '" + value + "'");
  }
}

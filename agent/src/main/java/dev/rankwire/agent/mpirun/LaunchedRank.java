package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.stack.MpiProcess;
import dev.rankwire.pmi.protocol.RankEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A rank that some library's mpirun has started in this pod.
 *
 * @param daemon the process of its parent
 * @param spawned whether its number and size are those of a world that the program has spawned
 * @param pmiFd the number of its socket to Hydra, or empty
 */
record LaunchedRank(int pid, int daemon, int number, int size, boolean spawned, String pmiFd) {
  /** Open MPI's, Hydra's and Intel MPI's, as the kernel cuts them to 15 bytes. */
  private static final Pattern LAUNCHERS =
      Pattern.compile("orted|prted?|orterun|prterun|(mpirun|mpiexec)(\\..*)?|(hydra_)?pmi_proxy");

  private static final List<String> SPAWNED = List.of("OMPI_PARENT_PORT", "PMI_SPAWNED");

  /** Whether a process of this name is an mpirun, or one of its daemons. */
  static boolean isLauncher(String name) {
    return LAUNCHERS.matcher(name).matches();
  }

  /** Empty if a launcher's child with these variables is no rank. */
  static Optional<LaunchedRank> of(int pid, int daemon, Map<String, String> environment) {
    boolean spawned =
        SPAWNED.stream().anyMatch(name -> !environment.getOrDefault(name, "0").equals("0"));
    String pmiFd = environment.getOrDefault(RankEnvironment.PMI_FD, "");
    return numberIn(environment, "OMPI_COMM_WORLD_RANK", RankEnvironment.PMI_RANK)
        .flatMap(
            rank ->
                numberIn(environment, "OMPI_COMM_WORLD_SIZE", RankEnvironment.PMI_SIZE)
                    .map(size -> new LaunchedRank(pid, daemon, rank, size, spawned, pmiFd)));
  }

  /**
   * Whether it is an MPI program of Hydra's that has not been through MPI_Finalize, which closes
   * its socket. Any other program has that socket too, and waits for nobody.
   */
  boolean isConnectedToHydra() {
    int program = MpiProcess.under(pid);
    try {
      return pmiFd.matches("[0-9]+")
          && MpiProcess.hasMpiLibrary(program)
          && Files.readSymbolicLink(Path.of("/proc/" + program + "/fd/" + pmiFd))
              .toString()
              .startsWith("socket:");
    } catch (IOException closed) {
      return false;
    }
  }

  /** With all that it has started. It is in a process group other than its daemon's. */
  void kill() {
    MpiProcess.familyOf(pid).forEach(ProcessHandle::destroyForcibly);
  }

  private static Optional<Integer> numberIn(
      Map<String, String> environment, String ofOpenMpi, String ofHydra) {
    return Optional.of(environment.getOrDefault(ofOpenMpi, environment.getOrDefault(ofHydra, "")))
        .filter(value -> value.matches("[0-9]{1,8}"))
        .map(Integer::valueOf);
  }
}

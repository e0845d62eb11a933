package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Other MPI libraries, which this installs from conda-forge with micromamba. */
final class Peers {
  static final Path PEERS =
      Path.of(
          System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache"),
          "rankwire",
          "peers");

  /** Runs a command in a network namespace, since these libraries would use any interface. */
  static final List<String> ISOLATED =
      List.of(
          "unshare",
          "--map-root-user",
          "--net",
          "sh",
          "-c",
          "ip link set lo up && exec \"$@\"",
          "sh");

  /** conda-forge builds MPICH 5 without its PMI-2 client. */
  private static final Map<String, List<String>> PACKAGES =
      Map.of(
          "mpich", List.of("mpich=5.0"),
          "mpich4", List.of("mpich=4.2", "mpi4py"),
          "mvapich", List.of("mvapich=4.1"),
          "openmpi4", List.of("openmpi=4.1", "mpi4py", "python=3.12"),
          "openmpi5", List.of("openmpi=5.0", "mpi4py", "python=3.12"));

  private Peers() {}

  static synchronized void install(String name) throws Exception {
    Path prefix = PEERS.resolve(name);
    if (!Files.exists(prefix.resolve(".complete"))) {
      run(
          Workspace.join(
              List.of("micromamba", "create", "-qy", "-p", prefix.toString(), "-c", "conda-forge"),
              Objects.requireNonNull(PACKAGES.get(name))));
      Files.createFile(prefix.resolve(".complete"));
    }
  }

  /**
   * The script of an isolated job of two pods that runs a library's mpirun. Open MPI's daemons need
   * what real pods have: a host name of their own, and more than loopback.
   */
  static String mpirunAcrossPods(Workspace work, String library, String arguments)
      throws IOException {
    work.write(
        ".bashrc",
        "exec unshare --uts sh -c 'hostname pod1; eval \"$0\"' \"$BASH_EXECUTION_STRING\"");
    return """
        ip link add name here type veth peer name there
        ip address add 192.0.2.1/24 dev here; ip link set dev here up; ip link set dev there up
        export PRTE_MCA_prte_default_hostfile=$RANKWIRE_HOSTFILE OMPI_MCA_orte_default_hostfile=$RANKWIRE_HOSTFILE
        OMPI_MCA_pml=ob1 %s %s
        """
        .formatted(PEERS.resolve(library + "/bin/mpirun"), arguments);
  }

  /** {@code file} is one of the tests' programs. */
  static void compile(String name, String file, String program, String... flags) throws Exception {
    Path prefix = PEERS.resolve(name);
    run(
        Workspace.join(
            List.of(
                "gcc",
                "-g",
                "-I" + prefix + "/include",
                Workspace.PROGRAMS.resolve(file).toString(),
                "-L" + prefix + "/lib",
                "-Wl,-rpath," + prefix + "/lib",
                "-lmpi",
                "-o",
                program),
            List.of(flags)));
  }

  private static void run(List<String> words) throws Exception {
    Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s: %s", words, output).isZero();
  }
}

package dev.rankwire.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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

  private Peers() {}

  static void install(String name, String... packages) throws Exception {
    Path prefix = PEERS.resolve(name);
    if (!Files.exists(prefix.resolve(".complete"))) {
      run(
          Workspace.join(
              List.of("micromamba", "create", "-qy", "-p", prefix.toString(), "-c", "conda-forge"),
              List.of(packages)));
      Files.createFile(prefix.resolve(".complete"));
    }
  }

  /** {@code file} is one of the tests' programs. */
  static void compile(String name, String file, String program) throws Exception {
    Path prefix = PEERS.resolve(name);
    run(
        List.of(
            "gcc",
            "-I" + prefix + "/include",
            Workspace.PROGRAMS.resolve(file).toString(),
            "-L" + prefix + "/lib",
            "-Wl,-rpath," + prefix + "/lib",
            "-lmpi",
            "-o",
            program));
  }

  private static void run(List<String> words) throws Exception {
    Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s: %s", words, output).isZero();
  }
}

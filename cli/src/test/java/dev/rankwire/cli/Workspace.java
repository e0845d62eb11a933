package dev.rankwire.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test's own folder, in which it runs the assembled distribution as a user would. */
final class Workspace implements BeforeEachCallback, AfterEachCallback {
  static final Path CHECKOUT = Path.of(System.getProperty("rankwire.checkout"));
  static final Path HOME = CHECKOUT.resolve("cli/target/distribution");
  static final String RANKWIRE = HOME.resolve("bin/rankwire").toString();
  static final Path PROGRAMS = CHECKOUT.resolve("cli/src/test/resources/programs");

  /** Lets a shell script be a rank, which starts far sooner than a JVM. */
  private static final String PMI_IN_BASH =
      """
      pmi() { echo "cmd=$*" >&$PMI_FD; read -r reply <&$PMI_FD; }
      init() { pmi init pmi_version=1 pmi_subversion=1; }
      put() { pmi put kvsname=any key=$1 value=$2; }
      get() { pmi get kvsname=any key=$1; echo "${reply##*=}"; }
      await() { until [ -e $1 ]; do sleep 0.05; done; }
      forever() { sleep 1000 & wait; }
      """;

  private final List<Launch> launches = new ArrayList<>();
  private Path folder;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("rankwire-test").toRealPath();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    launches.forEach(launch -> launch.processes().forEach(ProcessHandle::destroyForcibly));
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  Path write(String name, String text) throws IOException {
    return Files.writeString(file(name), text);
  }

  /** A rank's command for a script that may use the functions above. */
  List<String> script(String body) throws IOException {
    return List.of("bash", write(UUID.randomUUID() + ".sh", PMI_IN_BASH + body).toString());
  }

  Launch start(Map<String, String> variables, List<String> words) throws IOException {
    launches.add(new Launch(folder, variables, words));
    return launches.getLast();
  }

  Launch rankwire(String... words) throws IOException {
    return start(Map.of(), join(List.of(RANKWIRE), List.of(words)));
  }

  /** Runs a shell's command line, in which {@code $RANKWIRE} is the command. */
  Launch shell(String line) throws IOException {
    return start(
        Map.of("RANKWIRE", RANKWIRE),
        List.of("bash", write(UUID.randomUUID() + ".sh", line).toString()));
  }

  Launch mpiexec(int ranks, Map<String, String> variables, List<String> command)
      throws IOException {
    return start(
        variables, join(List.of(RANKWIRE, "mpiexec", "-n", Integer.toString(ranks)), command));
  }

  Launch mpiexec(int ranks, String script) throws IOException {
    return mpiexec(ranks, Map.of(), script(script));
  }

  static List<String> join(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}

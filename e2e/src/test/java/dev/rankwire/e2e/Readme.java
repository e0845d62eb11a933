package dev.rankwire.e2e;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The commands in the README's shell blocks, and what each must print. */
final class Readme {
  private static final String PI = "examples/src/main/java/dev/rankwire/examples/Pi.java";

  /** The tests themselves run inside these. */
  static final Set<String> AROUND_THE_TESTS =
      Set.of("bin/test quick", "bin/cluster up", "bin/cluster down");

  static final Map<String, String> ON_THIS_MACHINE =
      Map.of(
          "bin/rankwire run -f examples/heat.yaml",
          Examples.HEAT_RESULT,
          "bin/rankwire mpiexec -n 2 java " + PI,
          Examples.PI_RESULT);

  static final Map<String, String> ON_THE_CLUSTER =
      Map.of(
          "bin/cluster kubectl apply -f examples/heat.yaml",
          "heat created",
          "bin/cluster rankwire logs -f heat",
          Examples.HEAT_RESULT,
          "bin/cluster rankwire submit --pods 2 " + PI,
          Examples.PI_RESULT);

  private Readme() {}

  /** In their order, without comments. */
  static List<String> commands() {
    return Page.at(Command.CHECKOUT.resolve("README.md")).blocksIn("sh").stream()
        .flatMap(String::lines)
        .map(line -> line.replaceFirst("(^|\\s)#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** Runs a command exactly as written, in a shell with none of the tests' own variables. */
  static String paste(String command) {
    Command shell =
        Command.of("env", "-u", "KUBECONFIG", "-u", "KUBECACHEDIR", "-u", "HELM_CACHE_HOME");
    return shell.with("sh", "-c", command).run().orThrow();
  }

  static List<String> commandsAmong(Map<String, String> known) {
    return commands().stream().filter(known::containsKey).toList();
  }
}

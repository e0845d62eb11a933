package dev.rankwire.cli;

import dev.rankwire.agent.mpiexec.Mpiexec;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.cli.bench.BenchOptions;
import dev.rankwire.cli.bench.BenchRank;
import java.util.ArrayList;
import java.util.List;

/** {@code rankwire bench} outside a job: checks the command line once, and starts the ranks. */
final class BenchCommand {
  private static final int USAGE_STATUS = 2;

  private BenchCommand() {}

  static int run(List<String> words) throws InterruptedException {
    BenchOptions options;
    try {
      options = new BenchOptions(words);
    } catch (IllegalArgumentException e) {
      System.err.println("rankwire: " + e.getMessage() + ". See rankwire bench --help.");
      return USAGE_STATUS;
    }
    if (options.asksForHelp()) {
      System.out.print(BenchOptions.HELP);
      return 0;
    }
    String home = RawText.of(System.getProperty("java.home"));
    List<String> line = new ArrayList<>(List.of("-n", Integer.toString(options.ranks())));
    line.addAll(
        List.of(home + "/bin/java", "-cp", home + "/lib/bench.jar", BenchRank.class.getName()));
    line.addAll(RawText.lastArguments(words.size()));
    return Mpiexec.run(line);
  }
}

package dev.rankwire.cli;

import dev.rankwire.agent.mpiexec.MpiexecMain;
import java.util.List;

/** The {@code rankwire} command. Its script has already dealt with mpiexec and the JDK's tools. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    MpiexecMain.haltOnUncaught();
    List<String> words = List.of(args);
    int status =
        words.indexOf("bench") == 0
            ? BenchCommand.run(words.subList(1, words.size()))
            : RankwireCommand.execute(args);
    Runtime.getRuntime().halt(status);
  }
}

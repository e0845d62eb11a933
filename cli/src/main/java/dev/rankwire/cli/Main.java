package dev.rankwire.cli;

import dev.rankwire.agent.process.RawText;
import dev.rankwire.cli.mpiexec.Mpiexec;

/** The {@code rankwire} command. Its script has already dealt with the JDK's own tools. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    // A thread that died unnoticed would leave the job hanging. The ranks die with this process.
    Thread.setDefaultUncaughtExceptionHandler(
        (_, thrown) -> {
          thrown.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    // mpiexec has a grammar of its own, and loading picocli would double its start-up time.
    int status =
        args.length > 0 && args[0].equals("mpiexec")
            ? Mpiexec.run(RawText.lastArguments(args.length - 1))
            : RankwireCommand.execute(args);
    Runtime.getRuntime().halt(status);
  }
}

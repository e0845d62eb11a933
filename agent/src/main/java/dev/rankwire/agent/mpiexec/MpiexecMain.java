package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.agent.process.RawText;

/** {@code rankwire mpiexec}. It is linked into the JDK with the agent, so pods have it too. */
public final class MpiexecMain {
  private MpiexecMain() {}

  public static void main(String[] args) throws InterruptedException {
    OwnProcess.linkAhead();
    haltOnUncaught();
    OwnProcess.exit(Mpiexec.run(RawText.lastArguments(args.length)));
  }

  /** A thread that died unnoticed would leave the job hanging. The ranks die with this process. */
  public static void haltOnUncaught() {
    Thread.setDefaultUncaughtExceptionHandler(
        (_, thrown) -> {
          thrown.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
  }
}

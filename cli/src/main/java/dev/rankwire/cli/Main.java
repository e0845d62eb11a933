package dev.rankwire.cli;

import dev.rankwire.agent.mpiexec.MpiexecMain;

/** The {@code rankwire} command. Its script has already dealt with mpiexec and the JDK's tools. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    MpiexecMain.haltOnUncaught();
    Runtime.getRuntime().halt(RankwireCommand.execute(args));
  }
}

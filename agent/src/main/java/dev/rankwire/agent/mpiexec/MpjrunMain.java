package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.mpirun.PodFolder;
import dev.rankwire.agent.process.OwnProcess;
import dev.rankwire.agent.process.RawText;
import java.util.List;
import java.util.Map;

/** {@code rankwire mpjrun}: {@code mpiexec} for programs and scripts written for MPJ Express. */
public final class MpjrunMain {
  private static final int USAGE_STATUS = 2;
  private static final String HELP =
      """
      Usage: rankwire mpjrun [OPTION...] CLASS [ARGUMENT...]
             rankwire mpjrun [OPTION...] -jar FILE [ARGUMENT...]
      Runs a program written for MPJ Express on this machine, as its mpjrun.sh does.
      Inside a job with launch: Mpirun, it runs it on that job's pods.

        -np N              How many ranks (default: one for each CPU, or all of the pods' slots)
        -cp PATH           Jars and folders of classes, besides this folder and CLASSPATH
        -wdir FOLDER       The ranks' working folder
        -dev NAME          The device that the program's arguments name. It changes nothing else.
        -profile           Writes an HTML page of the time in MPI and the traffic
        -h                 Shows this text
      --profile=PAGE, --timeout, --bind-to and --tag-output are as for mpiexec. Any other option,
      such as -Xmx2g, is for java. -machinesfile, -dport, -psl, -mxboardnum and -src have no effect.
      """;

  private MpjrunMain() {}

  public static void main(String[] args) throws InterruptedException {
    OwnProcess.linkAhead();
    MpiexecMain.haltOnUncaught();
    OwnProcess.exit(run(RawText.lastArguments(args.length)));
  }

  private static int run(List<String> words) throws InterruptedException {
    MpjrunLine line;
    try {
      line = new MpjrunLine(words, RawText.of(System.getProperty("user.dir")));
    } catch (UsageException e) {
      System.err.println("rankwire: " + e.getMessage() + ". See rankwire mpjrun -h.");
      return USAGE_STATUS;
    }
    if (line.asksForHelp()) {
      System.out.print(HELP);
      return 0;
    }
    Map<String, String> environment = RawText.environment();
    boolean inJob = PodFolder.of(environment).isPresent();
    if (line.namesMachines() && !inJob) {
      System.err.println(
          "rankwire: all ranks run on this machine, whatever -machinesfile names. For a cluster, use"
              + " rankwire submit --mpj.");
    }
    return Mpiexec.run(
        line.mpiexecWords(
            inJob ? 0 : Runtime.getRuntime().availableProcessors(),
            environment.getOrDefault("CLASSPATH", "")));
  }
}

package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.Agent;
import dev.rankwire.agent.mpirun.PodFolder;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.agent.profile.ProfileFile;
import dev.rankwire.agent.rank.PodPlan;
import dev.rankwire.agent.rank.PodPlan.Program;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.JobShape;
import dev.rankwire.pmi.protocol.RankProfile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Runs ranks on this machine as a job of one pod, or on the pods of the job that it is in. */
public final class Mpiexec {
  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final int USAGE_STATUS = 2;
  private static final String HELP =
      """
      Usage: rankwire mpiexec [OPTION...] COMMAND... [: [OPTION...] COMMAND...]...
      Runs the ranks of an MPI job on this machine. Rank 0 gets standard input.
      Inside a job with launch: Mpirun, it runs them on that job's pods.

      For the command that follows:
        -n N, -np N        How many ranks run it (default: 1, or all of the pods' slots)
        -wdir FOLDER       Its working folder
        -env NAME VALUE    A variable for it
      For the whole job:
        -genv NAME VALUE   A variable for every rank
        -x NAME[=VALUE]    The same. Ranks inherit what your script has set anyway.
        -ppn N             How many ranks a pod gets; on one machine, the default of -n
        --bind-to LEVEL    Gives ranks their own CPUs: core, cache, numa, socket or none
        --library NAME     rankwire: a program built for MPICH uses Rankwire's runtime
        --tag-output, -l   Starts each line of output with [RANK]
        --survive          The other ranks go on when one dies
        --timeout SECONDS  Says where the ranks are, and stops them (or MPIEXEC_TIMEOUT)
        --profile [PAGE]   Writes an HTML page of the time in MPI and the traffic
        -h, --help         Shows this text
      """;

  private Mpiexec() {}

  /** Returns the job's exit status. {@code words} is {@link RawText}. */
  public static int run(List<String> words) throws InterruptedException {
    try {
      MpiexecLine line = new MpiexecLine(words, RawText.environment());
      if (line.asksForHelp()) {
        System.out.print(HELP);
        return 0;
      }
      Optional<PodFolder> pod = PodFolder.of(RawText.environment());
      String page = line.profile();
      if (page != null && pod.isPresent()) {
        throw new UsageException(
            "--profile is for one machine. In a job, use -x RANKWIRE_PROFILE=log and rankwire logs --profile");
      } else if (page != null) {
        return runProfiled(line, page);
      }
      return pod.isPresent()
          ? MultiPodMpiexec.run(pod.get(), line, words)
          : Agent.runAlone(planOf(line), line.timeLimit());
    } catch (IOException e) {
      System.err.println("rankwire: the job's pods have not all connected yet: " + e);
      return 1;
    } catch (UsageException e) {
      System.err.println("rankwire: " + e.getMessage() + ". See rankwire mpiexec --help.");
      return USAGE_STATUS;
    }
  }

  private static int runProfiled(MpiexecLine line, String name) throws InterruptedException {
    ProfileFile page;
    try {
      page = new ProfileFile(RawText.readable(name));
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    line.set(RankProfile.VARIABLE, page.openMailbox());
    PodPlan plan = planOf(line);
    int status = Agent.runAlone(plan, line.timeLimit());
    page.write(RawText.readable(String.join(" ", plan.programs().getFirst().command().words())));
    return status;
  }

  private static PodPlan planOf(MpiexecLine line) {
    List<Program> programs = line.programs();
    int size = 0;
    for (Program program : programs) {
      size += program.ranks();
    }
    // Native libraries name their shared memory after the job, so no two may have the same name.
    String job = ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
    return new PodPlan(
        new AttemptId(job, 1),
        new JobShape(1, size),
        0,
        "127.0.0.1",
        programs,
        GRACE,
        1,
        line.tagsOutput());
  }
}

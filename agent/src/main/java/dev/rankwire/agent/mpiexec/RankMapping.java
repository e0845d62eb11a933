package dev.rankwire.agent.mpiexec;

import dev.rankwire.agent.rank.PodPlan.Program;
import dev.rankwire.pmi.protocol.JobShape;
import java.util.ArrayList;
import java.util.List;

/** Which ranks of a command line go to which of a job's pods: each is filled before the next. */
record RankMapping(JobShape shape, List<Program> programs) {
  /** More ranks than slots are spread evenly. Throws {@link UsageException}. */
  static RankMapping of(MpiexecLine line, int pods, int slotsEach) {
    int wanted = line.ranksPerHost();
    List<Program> programs =
        line.programs(
            Math.clamp((long) pods * (wanted > 0 ? wanted : slotsEach), 1, Integer.MAX_VALUE));
    long size = programs.stream().mapToLong(Program::ranks).sum();
    long each = wanted > 0 ? wanted : Math.max(slotsEach, Math.ceilDiv(size, pods));
    if (size > each * pods) {
      throw new UsageException(
          size + " ranks do not fit this job's " + pods + " pods with -ppn " + wanted);
    }
    if (each > MpiexecLine.MAX_RANKS) {
      throw new UsageException("one pod can run at most " + MpiexecLine.MAX_RANKS + " ranks");
    }
    return new RankMapping(
        new JobShape((int) Math.ceilDiv(size, each), (int) Math.min(each, size), (int) size),
        programs);
  }

  /** Every program, with as many of its ranks as are in this pod, so that each keeps its number. */
  List<Program> programsOf(int pod) {
    List<Program> here = new ArrayList<>();
    int from = shape.firstRankOf(pod);
    int to = from + shape.ranksIn(pod);
    int first = 0;
    for (Program program : programs) {
      int end = first + program.ranks();
      int shared = Math.min(end, to) - Math.max(first, from);
      here.add(new Program(program.command(), Math.max(0, shared)));
      first = end;
    }
    return here;
  }
}

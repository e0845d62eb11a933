package dev.rankwire.agent.stack;

import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.os.CallSite;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds the process that calls MPI, which a script may have started for the rank. */
public final class MpiProcess {
  private MpiProcess() {}

  /** The eldest that has loaded an MPI library, or else the busiest. */
  public static int under(int rankPid) {
    if (hasMpiLibrary(rankPid)) {
      return rankPid;
    }
    List<ProcessHandle> family = familyOf(rankPid);
    return family.stream()
        .filter(process -> hasMpiLibrary((int) process.pid()))
        .findFirst()
        .or(() -> family.stream().max(Comparator.comparing(MpiProcess::cpuTimeOf)))
        .map(process -> (int) process.pid())
        .orElse(rankPid);
  }

  /** The process, and then its descendants by generation. */
  public static List<ProcessHandle> familyOf(int pid) {
    return ProcessHandle.of(pid).stream()
        .flatMap(first -> Stream.concat(Stream.of(first), first.descendants()))
        .toList();
  }

  public static boolean hasMpiLibrary(int pid) {
    return ProcessStat.read(pid, "maps")
        .lines()
        .anyMatch(line -> CallSite.isMpiModule(line.substring(line.lastIndexOf('/') + 1)));
  }

  /** Whether the command {@code java} runs in it. */
  static boolean isJava(int pid) {
    return ProcessStat.read(pid, "maps").contains("/libjli.so\n");
  }

  private static Duration cpuTimeOf(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}

package dev.rankwire.agent.inspect;

import dev.rankwire.agent.inquiry.InquiryClient;
import dev.rankwire.agent.process.ProcessStat;
import dev.rankwire.agent.process.RawText;
import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.SpawnRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A rank as /proc shows it, whichever launcher started it.
 *
 * @param family the process that the launcher started, and then its descendants
 * @param environment that first process's, in {@link RawText}
 */
record RankProcess(int rank, List<ProcessHandle> family, Map<String, String> environment) {
  /** Set for what {@code exec} runs, which has a rank's variables and is not that rank. */
  static final String PID_VARIABLE = "RANK_PID";

  /** Rankwire's, Open MPI's, Hydra's and PMIx's. */
  private static final List<String> RANK_VARIABLES =
      List.of(RankEnvironment.RANK, "OMPI_COMM_WORLD_RANK", RankEnvironment.PMI_RANK, "PMIX_RANK");

  /** The ranks among these processes, less spawned ones, whose numbers are another world's. */
  static List<RankProcess> among(Stream<ProcessHandle> processes) {
    Map<Integer, RankProcess> ranks = new TreeMap<>();
    // What a rank has left running in the background has its variables too, and is younger.
    processes
        .flatMap(process -> at(process).stream())
        .sorted(
            Comparator.comparing(
                each -> each.family.getFirst().info().startInstant().orElse(Instant.MAX)))
        .forEach(each -> ranks.putIfAbsent(each.rank, each));
    return List.copyOf(ranks.values());
  }

  /** Empty if another launcher than Rankwire's started it. */
  Optional<InquiryClient> agent() {
    return family.getFirst().parent().flatMap(InquiryClient::at);
  }

  /** The program is taken to be the largest process, since a script may have started it. */
  ProcessHandle program() {
    return family.stream()
        .max((one, other) -> Long.compare(residentBytes(one), residentBytes(other)))
        .orElseThrow();
  }

  Duration cpuTime() {
    return family.stream()
        .flatMap(process -> process.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  long residentBytes() {
    return family.stream().mapToLong(RankProcess::residentBytes).sum();
  }

  private static long residentBytes(ProcessHandle process) {
    for (String line : ProcessStat.read((int) process.pid(), "status").lines().toList()) {
      if (line.startsWith("VmRSS:")) {
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
      }
    }
    return 0;
  }

  private static Optional<RankProcess> at(ProcessHandle process) {
    Map<String, String> environment = ProcessStat.environmentOf((int) process.pid());
    Optional<Integer> rank = rankIn(environment);
    if (rank.isEmpty()
        || environment.containsKey(PID_VARIABLE)
        || environment.containsKey(SpawnRequest.SPAWNED_VARIABLE)
        || process
            .parent()
            .flatMap(parent -> rankIn(ProcessStat.environmentOf((int) parent.pid())))
            .equals(rank)) {
      return Optional.empty();
    }
    List<ProcessHandle> family = Stream.concat(Stream.of(process), process.descendants()).toList();
    return Optional.of(new RankProcess(rank.get(), family, environment));
  }

  private static Optional<Integer> rankIn(Map<String, String> environment) {
    return RANK_VARIABLES.stream()
        .map(name -> environment.getOrDefault(name, ""))
        .filter(value -> value.matches("[0-9]{1,8}"))
        .map(Integer::valueOf)
        .findFirst();
  }
}

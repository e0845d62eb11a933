package dev.rankwire.agent.inquiry;

import static java.util.stream.Collectors.joining;

import dev.rankwire.pmi.protocol.CallNames;
import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What two rounds of answers from one job's ranks come to. */
final class Diagnosis {
  private static final int MAX_CYCLE_SHOWN = 8;

  private final NavigableMap<Integer, RankDump> earlier;
  private final WaitGraph graph;
  private final StackVerdict stacks;
  private final List<Integer> silent;

  /** A rank that gave no answer counts as silent. */
  Diagnosis(int size, List<Answer> before, List<Answer> now) {
    earlier = byRank(size, before);
    graph = new WaitGraph(earlier, byRank(size, now));
    stacks = new StackVerdict(earlier, graph.ranks());
    silent =
        graph.ranks().keySet().stream()
            .filter(rank -> isSilent(earlier.get(rank)) || isSilent(graph.at(rank)))
            .toList();
  }

  /**
   * Whether a rank is seen waiting only the second time, so that one more round would tell if it is
   * blocked. On a busy machine a rank's first answer, which loads classes, can come too late.
   */
  boolean needsAnotherRound() {
    return graph.ranks().values().stream().noneMatch(Diagnosis::isSilent)
        && graph.moving().isEmpty()
        && graph.hopeless().isEmpty()
        && graph.ranks().keySet().stream()
            .anyMatch(
                rank ->
                    graph.at(rank).state() == State.WAITING
                        && !graph.at(rank).equals(earlier.get(rank)));
  }

  /** Where the ranks are, and then the verdict. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    new RankGroups(graph).lines().forEach(line -> lines.add("  " + line));
    if (stacks.applies()) {
      lines.addAll(stacks.lines());
      return lines;
    }
    Set<Integer> hopeless = graph.hopeless();
    if (hopeless.isEmpty()) {
      lines.add(withoutDeadlock());
      return lines;
    }
    boolean threaded = hopeless.stream().anyMatch(rank -> graph.at(rank).threaded());
    lines.add(
        (threaded ? "Deadlock, unless another thread acts: " : "Deadlock: ")
            + causeOf(hopeless)
            + ".");
    List<Integer> cycle = graph.cycleAmong(hopeless);
    List<String> calls = cycle.stream().map(rank -> graph.at(rank).call()).toList();
    if (!calls.isEmpty() && calls.stream().map(CallNames::inJava).allMatch("send"::equals)) {
      lines.add(
          CallNames.isOfC(calls.getFirst())
              ? "A send may wait for its receive. Use MPI_Sendrecv, or start the receive first with MPI_Irecv."
              : "A send may wait for its receive. Use sendRecv, or start the receive first with iRecv.");
    }
    return lines;
  }

  private String causeOf(Set<Integer> hopeless) {
    List<Integer> cycle = graph.cycleAmong(hopeless);
    if (!cycle.isEmpty()) {
      return describe(cycle);
    }
    for (int rank : hopeless) {
      for (int peer : graph.peersOf(rank)) {
        if (graph.isFinished(peer)) {
          String end =
              graph.at(peer).state() == State.EXITED ? "has exited" : "has called Finalize";
          return "rank %d waits for rank %d, which %s".formatted(rank, peer, end);
        }
      }
    }
    return "no rank is left that could release " + RankRanges.named(hopeless);
  }

  private static String describe(List<Integer> cycle) {
    if (cycle.size() == 1) {
      return "rank " + cycle.getFirst() + " waits for itself";
    }
    String steps =
        cycle.stream()
            .skip(1)
            .limit(MAX_CYCLE_SHOWN)
            .map(rank -> "rank " + rank)
            .collect(joining(", which waits for "));
    return "rank %d waits for %s, %s rank %d"
        .formatted(
            cycle.getFirst(),
            steps,
            cycle.size() > MAX_CYCLE_SHOWN + 1
                ? "and so on through " + cycle.size() + " ranks, back to"
                : "which waits for",
            cycle.getFirst());
  }

  private String withoutDeadlock() {
    Set<Integer> stragglers = graph.stragglers();
    if (!stragglers.isEmpty()) {
      Set<Integer> still = new TreeSet<>(stragglers);
      still.removeAll(graph.moving());
      return still.isEmpty()
          ? "Not stuck: those that wait are waiting for %s, where messages are moving."
              .formatted(RankRanges.named(stragglers))
          : "%s: %s %s for %s."
              .formatted(
                  still.size() == 1 ? "Straggler" : "Stragglers",
                  RankRanges.named(graph.blocked()),
                  graph.blocked().size() == 1 ? "waits" : "wait",
                  RankRanges.named(still));
    } else if (!graph.moving().isEmpty()) {
      return "Not stuck: messages are moving.";
    } else if (!silent.isEmpty()) {
      return "No verdict: %s did not answer in time, as when stopped or on a very busy machine."
          .formatted(RankRanges.named(silent));
    }
    return "No rank was seen to wait for another of this job, and no message moved.";
  }

  private static boolean isSilent(@Nullable RankDump where) {
    return where == null || where.state() == State.SILENT;
  }

  private static NavigableMap<Integer, RankDump> byRank(int size, List<Answer> answers) {
    NavigableMap<Integer, RankDump> ranks = new TreeMap<>();
    IntStream.range(0, size).forEach(rank -> ranks.put(rank, RankDump.of(State.SILENT)));
    answers.forEach(answer -> ranks.put(answer.rank(), answer.dump()));
    return ranks;
  }
}

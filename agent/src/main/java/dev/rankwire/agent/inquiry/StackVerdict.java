package dev.rankwire.agent.inquiry;

import static java.util.stream.Collectors.groupingBy;

import dev.rankwire.pmi.protocol.RankDump;
import dev.rankwire.pmi.protocol.RankDump.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What two looks at the stacks of another library's ranks come to. A stack shows neither peers nor
 * progress, so this names the odd ranks and never claims a deadlock.
 */
final class StackVerdict {
  private final Map<Integer, RankDump> before;
  private final NavigableMap<Integer, RankDump> now;

  StackVerdict(Map<Integer, RankDump> before, NavigableMap<Integer, RankDump> now) {
    this.before = before;
    this.now = now;
  }

  boolean applies() {
    return !inState(State.FOREIGN).isEmpty() || !seen().isEmpty();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (!seen().isEmpty()) {
      lines.add(verdict());
    }
    for (Obstacle obstacle : Obstacle.values()) {
      List<Integer> hidden =
          ranks((_, at) -> at.state() == State.FOREIGN && at.call().equals(obstacle.name()));
      if (!hidden.isEmpty()) {
        lines.add("No stack of " + RankRanges.named(hidden) + ": " + obstacle.explanation() + ".");
      }
    }
    return lines;
  }

  private String verdict() {
    List<Integer> staying =
        ranks((rank, at) -> at.state() == State.FOREIGN_CALLING && at.equals(before.get(rank)));
    List<Integer> moved = ranks((rank, at) -> hasMoved(before.get(rank), at));
    if (!moved.isEmpty()) {
      return "Not stuck: %s entered or left an MPI call between two looks."
          .formatted(RankRanges.named(moved));
    } else if (staying.isEmpty()) {
      return "No rank was seen in one MPI call at both of two looks.";
    }
    List<Integer> absent =
        ranks((_, at) -> at.state() != State.FOREIGN_CALLING && at.state() != State.FOREIGN);
    if (!absent.isEmpty()) {
      return "%s: %s stayed in MPI, and %s did not."
          .formatted(
              absent.size() == 1 ? "Straggler" : "Stragglers",
              RankRanges.named(staying),
              RankRanges.named(absent));
    }
    List<List<Integer>> groups =
        staying.stream().collect(groupingBy(now::get)).values().stream()
            .sorted(Comparator.comparing(List::size))
            .toList();
    if (groups.size() == 1 || groups.getFirst().size() == groups.getLast().size()) {
      return "No odd one out: %s stayed in MPI, as in a deadlock or a loop that mostly waits."
          .formatted(RankRanges.named(staying));
    }
    List<Integer> odd =
        groups.stream()
            .filter(group -> group.size() == groups.getFirst().size())
            .flatMap(List::stream)
            .toList();
    return "Odd %s out: %s stayed in another call than %s."
        .formatted(
            odd.size() == 1 ? "one" : "ones",
            RankRanges.named(odd),
            RankRanges.named(staying.stream().filter(rank -> !odd.contains(rank)).toList()));
  }

  /** A look that has missed some threads may have missed the call. */
  private static boolean hasMoved(@Nullable RankDump earlier, RankDump later) {
    return earlier != null
        && isSeen(earlier)
        && isSeen(later)
        && !earlier.threaded()
        && !later.threaded()
        && !earlier.equals(later)
        && (earlier.state() == State.FOREIGN_CALLING || later.state() == State.FOREIGN_CALLING);
  }

  private static boolean isSeen(RankDump at) {
    return at.state() == State.FOREIGN_CALLING || at.state() == State.FOREIGN_OUTSIDE;
  }

  private List<Integer> seen() {
    return ranks((_, at) -> isSeen(at));
  }

  private List<Integer> inState(State state) {
    return ranks((_, at) -> at.state() == state);
  }

  private List<Integer> ranks(BiPredicate<Integer, RankDump> test) {
    return now.entrySet().stream()
        .filter(each -> test.test(each.getKey(), each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}

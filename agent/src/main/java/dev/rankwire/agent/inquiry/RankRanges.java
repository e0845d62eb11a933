package dev.rankwire.agent.inquiry;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** Ranks as a person would write them. */
public final class RankRanges {
  private static final int MAX_RANGES = 12;

  private RankRanges() {}

  /** As in {@code rank 3} and {@code ranks 0-2, 5}. */
  public static String named(Collection<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + of(ranks);
  }

  public static String of(Collection<Integer> numbers) {
    List<Integer> sorted = List.copyOf(new TreeSet<>(numbers));
    List<String> ranges = new ArrayList<>();
    int next = 0;
    while (next < sorted.size() && ranges.size() < MAX_RANGES) {
      int first = sorted.get(next++);
      int last = first;
      while (next < sorted.size() && sorted.get(next) == last + 1) {
        last = sorted.get(next++);
      }
      ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
    }
    return String.join(", ", ranges)
        + (next < sorted.size() ? " and " + (sorted.size() - next) + " more" : "");
  }
}

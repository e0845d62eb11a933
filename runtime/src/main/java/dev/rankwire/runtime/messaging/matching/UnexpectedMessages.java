package dev.rankwire.runtime.messaging.matching;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each is queued once for every wildcard pattern that the program
 * has used so far, so any receive costs one look-up, and a program with no wildcards pays for none.
 */
public final class UnexpectedMessages<T> {
  private final MatchTable<T> exact = new MatchTable<>();
  private final MatchTable<T> widened = new MatchTable<>();

  /** Bit n is set once a receive has used pattern n. */
  private int wildcardPatterns;

  public int size() {
    return exact.size();
  }

  public long sizeIn(int context) {
    return exact.sizeIn(context);
  }

  public void add(MatchEntry<T> message, int context, long matchBits) {
    exact.add(message, context, matchBits);
    for (int rest = wildcardPatterns; rest != 0; rest &= rest - 1) {
      addWidened(message, Integer.numberOfTrailingZeros(rest));
    }
  }

  /** The oldest message that a receive with these match bits matches, if there is one. */
  public @Nullable T find(int context, long matchBits) {
    if (exact.isEmpty()) {
      return null;
    }
    int pattern = WildcardPattern.of(matchBits);
    if (pattern != WildcardPattern.EXACT && (wildcardPatterns & 1 << pattern) == 0) {
      wildcardPatterns |= 1 << pattern;
      oldestFirst().forEach(message -> addWidened(message, pattern));
    }
    MatchEntry<T> match =
        (pattern == WildcardPattern.EXACT ? exact : widened).oldest(context, matchBits);
    return match == null ? null : match.item;
  }

  public void remove(MatchEntry<T> message) {
    exact.remove(message);
    for (MatchEntry<T> each = message.sibling; each != null; each = each.sibling) {
      widened.remove(each);
    }
  }

  /** A copy, oldest first. */
  public List<T> all() {
    return oldestFirst().stream().map(entry -> entry.item).toList();
  }

  private List<MatchEntry<T>> oldestFirst() {
    List<MatchEntry<T>> entries = exact.entries();
    entries.sort(Comparator.comparingLong(MatchEntry::sequence));
    return entries;
  }

  /**
   * Queues a message's first spare sibling, which is made on first need and kept for reuse.
   * Patterns are never dropped, so a queued message has no spare one left.
   */
  private void addWidened(MatchEntry<T> message, int pattern) {
    MatchEntry<T> entry = message;
    while (entry.queued) {
      if (entry.sibling == null) {
        entry.sibling = new MatchEntry<>(message.item);
      }
      entry = entry.sibling;
    }
    widened.add(entry, message.context, WildcardPattern.widen(message.matchBits, pattern));
  }
}

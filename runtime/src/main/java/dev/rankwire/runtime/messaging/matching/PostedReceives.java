package dev.rankwire.runtime.messaging.matching;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. A match costs one look-up, or four while any has a wildcard.
 */
public final class PostedReceives<T> {
  private final MatchTable<T> table = new MatchTable<>();
  private int wildcards;
  private int longReceives;

  public boolean isEmpty() {
    return table.isEmpty();
  }

  public int size() {
    return table.size();
  }

  public long sizeIn(int context) {
    return table.sizeIn(context);
  }

  public void add(MatchEntry<T> receive, int context, long matchBits, boolean isLong) {
    if (WildcardPattern.of(matchBits) != WildcardPattern.EXACT) {
      wildcards++;
    }
    receive.isLong = isLong;
    longReceives += isLong ? 1 : 0;
    table.add(receive, context, matchBits);
  }

  /** Whether any receive is for a message so long that its sender may be waiting for a reply. */
  public boolean hasLong() {
    return longReceives > 0;
  }

  /** Removes and returns the oldest receive that matches a message, if there is one. */
  public @Nullable T take(int context, long matchBits) {
    MatchEntry<T> match = oldestMatch(context, matchBits);
    if (match == null) {
      return null;
    }
    remove(match);
    return match.item;
  }

  public void remove(MatchEntry<T> receive) {
    if (wildcards > 0 && WildcardPattern.of(receive.matchBits) != WildcardPattern.EXACT) {
      wildcards--;
    }
    longReceives -= receive.isLong ? 1 : 0;
    table.remove(receive);
  }

  public List<T> all() {
    return table.entries().stream().map(entry -> entry.item).toList();
  }

  private @Nullable MatchEntry<T> oldestMatch(int context, long matchBits) {
    if (table.isEmpty()) {
      return null;
    }
    MatchEntry<T> exact = table.oldest(context, matchBits);
    return wildcards > 0 ? olderWildcard(exact, context, matchBits) : exact;
  }

  private @Nullable MatchEntry<T> olderWildcard(
      @Nullable MatchEntry<T> exact, int context, long matchBits) {
    MatchEntry<T> best = exact;
    for (int pattern = WildcardPattern.EXACT + 1; pattern < WildcardPattern.COUNT; pattern++) {
      MatchEntry<T> other = table.oldest(context, WildcardPattern.widen(matchBits, pattern));
      if (other != null && (best == null || other.sequence < best.sequence)) {
        best = other;
      }
    }
    return best;
  }
}

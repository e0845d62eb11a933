package dev.rankwire.runtime.messaging.matching;

import dev.rankwire.runtime.messaging.UnexpectedMessage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each is listed once for every pattern that the program has used
 * so far, so any receive costs one look-up, and a program with no wildcards pays for none.
 */
public final class UnexpectedMessages {
  private final MatchTable<UnexpectedMessage> exact = new MatchTable<>();
  private final MatchTable<UnexpectedMessage> widened = new MatchTable<>();

  /** Bit n is set once pattern n is listed. */
  private int wildcardPatterns;

  private long arrived;

  public int size() {
    return exact.size();
  }

  public long sizeIn(int context) {
    return exact.sizeIn(context);
  }

  public void add(UnexpectedMessage arrival) {
    arrival.order = arrived++;
    exact.add(arrival.entries.getFirst(), arrival.context, arrival.label);
    for (int rest = wildcardPatterns; rest != 0; rest &= rest - 1) {
      list(arrival, Integer.numberOfTrailingZeros(rest));
    }
  }

  /** The oldest message that a receive with this label matches, if there is one. */
  public @Nullable UnexpectedMessage find(int context, long label) {
    if (exact.isEmpty()) {
      return null;
    }
    int pattern = WildcardPattern.of(label);
    if (pattern != WildcardPattern.EXACT && (wildcardPatterns & 1 << pattern) == 0) {
      wildcardPatterns |= 1 << pattern;
      all().forEach(arrival -> list(arrival, pattern));
    }
    MatchTable.Entry<UnexpectedMessage> match =
        (pattern == WildcardPattern.EXACT ? exact : widened).oldest(context, label);
    return match == null ? null : match.item;
  }

  public void remove(UnexpectedMessage arrival) {
    exact.remove(arrival.entries.getFirst());
    for (int rest = wildcardPatterns; rest != 0; rest &= rest - 1) {
      widened.remove(arrival.entries.get(Integer.numberOfTrailingZeros(rest)));
    }
  }

  /** A copy, oldest first. */
  public List<UnexpectedMessage> all() {
    List<UnexpectedMessage> all = new ArrayList<>();
    exact.entries().forEach(entry -> all.add(entry.item));
    all.sort(Comparator.comparingLong(arrival -> arrival.order));
    return all;
  }

  private void list(UnexpectedMessage arrival, int pattern) {
    long label = WildcardPattern.widen(arrival.label, pattern);
    widened.add(arrival.entries.get(pattern), arrival.context, label);
  }
}

package dev.rankwire.runtime.messaging.matching;

import dev.rankwire.runtime.messaging.Frames;
import dev.rankwire.runtime.messaging.Receive;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives that wait for a message. A match costs one look-up for each pattern in use. */
public final class PostedReceives {
  private final MatchTable<Receive> table = new MatchTable<>();
  private int wildcards;
  private int longOnes;
  private long posted;

  public boolean isEmpty() {
    return table.isEmpty();
  }

  public int size() {
    return table.size();
  }

  public long sizeIn(int context) {
    return table.sizeIn(context);
  }

  public void add(Receive receive, int context, long label) {
    receive.postingOrder = posted++;
    if (WildcardPattern.of(label) != WildcardPattern.EXACT) {
      wildcards++;
    }
    longOnes += countAsLong(receive);
    table.add(receive.entry, context, label);
  }

  /** Whether any receive is for a message so long that its sender may be waiting for an answer. */
  public boolean hasLong() {
    return longOnes > 0;
  }

  /** The oldest receive that matches a message, if there is one. */
  public @Nullable Receive find(int context, long label) {
    if (table.isEmpty()) {
      return null;
    }
    MatchTable.Entry<Receive> match = table.oldest(context, label);
    if (wildcards > 0) {
      match = olderWildcard(match, context, label);
    }
    return match == null ? null : match.item;
  }

  /** As {@link #find}, and removes it. */
  public @Nullable Receive take(int context, long label) {
    Receive match = find(context, label);
    if (match != null) {
      remove(match);
    }
    return match;
  }

  public void remove(Receive receive) {
    if (wildcards > 0 && WildcardPattern.of(receive.entry.label()) != WildcardPattern.EXACT) {
      wildcards--;
    }
    longOnes -= countAsLong(receive);
    table.remove(receive.entry);
  }

  public List<Receive> all() {
    return table.entries().stream().map(entry -> entry.item).toList();
  }

  private static int countAsLong(Receive receive) {
    return receive.data.size() > Frames.SHORT_BYTES ? 1 : 0;
  }

  private MatchTable.@Nullable Entry<Receive> olderWildcard(
      MatchTable.@Nullable Entry<Receive> exact, int context, long label) {
    MatchTable.Entry<Receive> best = exact;
    for (int pattern = WildcardPattern.EXACT + 1; pattern < WildcardPattern.COUNT; pattern++) {
      MatchTable.Entry<Receive> other =
          table.oldest(context, WildcardPattern.widen(label, pattern));
      if (other != null && (best == null || other.item.postingOrder < best.item.postingOrder)) {
        best = other;
      }
    }
    return best;
  }
}

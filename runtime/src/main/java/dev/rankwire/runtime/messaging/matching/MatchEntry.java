package dev.rankwire.runtime.messaging.matching;

import org.jspecify.annotations.Nullable;

/** An item's place in a {@link MatchTable}. The item owns it, so queueing allocates nothing. */
public final class MatchEntry<T> {
  final T item;
  int context;
  long matchBits;
  long sequence;
  boolean queued;

  /** For {@link PostedReceives#hasLong}. */
  boolean isLong;

  /** For {@link UnexpectedMessages}: a further entry of the same item, for a wildcard pattern. */
  @Nullable MatchEntry<T> sibling;

  // Each bucket is a ring, so the entry before its head is its newest.
  MatchEntry<T> previous = this;
  MatchEntry<T> next = this;

  public MatchEntry(T item) {
    this.item = item;
  }

  public boolean isQueued() {
    return queued;
  }

  public int context() {
    return context;
  }

  public long matchBits() {
    return matchBits;
  }

  /** How many entries its table had been given before it. */
  public long sequence() {
    return sequence;
  }
}

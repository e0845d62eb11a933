package dev.rankwire.runtime.registry;

/**
 * A value for every {@link Counter}: a rank's, or one window's. Nothing here is atomic, since each
 * counter has one writer at a time. Another thread may read, and gets a recent value.
 */
@SuppressWarnings("EnumOrdinal") // A plain array, so that counting costs one store.
public final class Tally {
  private final long[] counts = new long[Counter.values().length];

  public void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  public void set(Counter counter, long value) {
    counts[counter.ordinal()] = value;
  }

  public long count(Counter counter) {
    return counts[counter.ordinal()];
  }
}

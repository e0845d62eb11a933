package dev.rankwire.runtime.registry;

/**
 * A rank's value for every {@link Counter}. Nothing here is atomic, since each counter has one
 * writer at a time. Another thread may read, and gets a recent value.
 */
@SuppressWarnings("EnumOrdinal") // A plain array, so that counting costs one store.
final class Tally {
  private final long[] counts = new long[Counter.values().length];

  void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  void set(Counter counter, long value) {
    counts[counter.ordinal()] = value;
  }

  long count(Counter counter) {
    return counts[counter.ordinal()];
  }
}

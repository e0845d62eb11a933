package dev.rankwire.runtime.registry;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A rank's value for every {@link Counter}. Counting is not atomic, since each counter has one
 * writer at a time. Another thread may read, and gets a recent value.
 */
@SuppressWarnings("EnumOrdinal") // A plain array, so that counting costs one store.
final class CounterValues {
  private static final VarHandle COUNT = MethodHandles.arrayElementVarHandle(long[].class);

  private final long[] counts = new long[Counter.values().length];

  void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  void set(Counter counter, long value) {
    counts[counter.ordinal()] = value;
  }

  /** Returns the former value. A store that the writer makes meanwhile is in one of the two. */
  long exchange(Counter counter, long value) {
    return (long) COUNT.getAndSet(counts, counter.ordinal(), value);
  }

  long count(Counter counter) {
    return counts[counter.ordinal()];
  }
}

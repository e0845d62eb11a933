package dev.rankwire.runtime.messaging.matching;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash table from a context and match bits to the entries that have them, oldest first. */
final class MatchTable<T> {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private @Nullable MatchEntry<T>[] buckets = newBuckets(64);
  private int count;
  private long added;

  boolean isEmpty() {
    return count == 0;
  }

  int size() {
    return count;
  }

  /** It takes time in proportion to the whole table. */
  long sizeIn(int context) {
    return entries().stream().filter(entry -> entry.context == context).count();
  }

  void add(MatchEntry<T> entry, int context, long matchBits) {
    entry.context = context;
    entry.matchBits = matchBits;
    entry.sequence = added++;
    entry.queued = true;
    if (++count > buckets.length) {
      grow();
    }
    append(entry);
  }

  @Nullable MatchEntry<T> oldest(int context, long matchBits) {
    MatchEntry<T> head = buckets[bucketOf(context, matchBits)];
    if (head == null) {
      return null;
    }
    MatchEntry<T> entry = head;
    do {
      if (entry.matchBits == matchBits && entry.context == context) {
        return entry;
      }
      entry = entry.next;
    } while (entry != head);
    return null;
  }

  void remove(MatchEntry<T> entry) {
    int bucket = bucketOf(entry.context, entry.matchBits);
    if (entry.next == entry) {
      buckets[bucket] = null;
    } else {
      if (buckets[bucket] == entry) {
        buckets[bucket] = entry.next;
      }
      entry.previous.next = entry.next;
      entry.next.previous = entry.previous;
      entry.next = entry;
      entry.previous = entry;
    }
    entry.queued = false;
    count--;
  }

  /** A copy of all entries, in which those with one key are oldest first. */
  List<MatchEntry<T>> entries() {
    List<MatchEntry<T>> all = new ArrayList<>(count);
    for (MatchEntry<T> head : buckets) {
      if (head != null) {
        MatchEntry<T> entry = head;
        do {
          all.add(entry);
          entry = entry.next;
        } while (entry != head);
      }
    }
    return all;
  }

  /** Links in an entry that is a ring of one. */
  private void append(MatchEntry<T> entry) {
    int bucket = bucketOf(entry.context, entry.matchBits);
    MatchEntry<T> head = buckets[bucket];
    if (head == null) {
      buckets[bucket] = entry;
    } else {
      entry.next = head;
      entry.previous = head.previous;
      head.previous.next = entry;
      head.previous = entry;
    }
  }

  private void grow() {
    List<MatchEntry<T>> all = entries();
    buckets = newBuckets(buckets.length * 4);
    for (MatchEntry<T> entry : all) {
      entry.next = entry;
      entry.previous = entry;
      append(entry);
    }
  }

  private int bucketOf(int context, long matchBits) {
    long mixed = (matchBits + ((long) context << 21)) * GOLDEN_RATIO;
    return (int) (mixed >>> 40) & (buckets.length - 1);
  }

  @SuppressWarnings("unchecked")
  private static <T> @Nullable MatchEntry<T>[] newBuckets(int length) {
    return (MatchEntry<T>[]) new MatchEntry<?>[length];
  }
}

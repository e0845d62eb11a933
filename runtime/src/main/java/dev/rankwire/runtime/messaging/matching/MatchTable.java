package dev.rankwire.runtime.messaging.matching;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from (context, label) to the entries that have it, oldest first. Items bring their
 * own entries, so adding and removing allocate nothing.
 */
public final class MatchTable<T> {
  /** An item's place in a table. Each bucket is a ring, so its head's previous is its newest. */
  public static final class Entry<T> {
    final T item;
    private int context;
    private long label;
    private boolean listed;
    private Entry<T> previous = this;
    private Entry<T> next = this;

    public Entry(T item) {
      this.item = item;
    }

    public boolean isListed() {
      return listed;
    }

    public int context() {
      return context;
    }

    public long label() {
      return label;
    }
  }

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private @Nullable Entry<T>[] buckets = newBuckets(64);
  private int count;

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

  void add(Entry<T> entry, int context, long label) {
    entry.context = context;
    entry.label = label;
    entry.listed = true;
    if (++count > buckets.length) {
      grow();
    }
    append(entry);
  }

  @Nullable Entry<T> oldest(int context, long label) {
    Entry<T> head = buckets[bucketOf(context, label)];
    if (head == null) {
      return null;
    }
    Entry<T> entry = head;
    do {
      if (entry.label == label && entry.context == context) {
        return entry;
      }
      entry = entry.next;
    } while (entry != head);
    return null;
  }

  void remove(Entry<T> entry) {
    int bucket = bucketOf(entry.context, entry.label);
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
    entry.listed = false;
    count--;
  }

  /** A copy of all entries, in which those with one key are oldest first. */
  List<Entry<T>> entries() {
    List<Entry<T>> all = new ArrayList<>(count);
    for (Entry<T> head : buckets) {
      if (head != null) {
        Entry<T> entry = head;
        do {
          all.add(entry);
          entry = entry.next;
        } while (entry != head);
      }
    }
    return all;
  }

  /** Links in an entry that is a ring of one. */
  private void append(Entry<T> entry) {
    int bucket = bucketOf(entry.context, entry.label);
    Entry<T> head = buckets[bucket];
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
    List<Entry<T>> all = entries();
    buckets = newBuckets(buckets.length * 4);
    for (Entry<T> entry : all) {
      entry.next = entry;
      entry.previous = entry;
      append(entry);
    }
  }

  private int bucketOf(int context, long label) {
    long mixed = (label + ((long) context << 21)) * GOLDEN_RATIO;
    return (int) (mixed >>> 40) & (buckets.length - 1);
  }

  @SuppressWarnings("unchecked")
  private static <T> @Nullable Entry<T>[] newBuckets(int length) {
    return (Entry<T>[]) new Entry<?>[length];
  }
}

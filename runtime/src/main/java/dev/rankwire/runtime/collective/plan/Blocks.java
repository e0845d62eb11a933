package dev.rankwire.runtime.collective.plan;

import java.util.Arrays;

/** A reusable list of places and sizes, one for each member of a team. */
public final class Blocks {
  private long[] places = new long[4];
  private long[] sizes = new long[4];
  private int count;
  private long total;
  private long largest;

  public Blocks clear() {
    count = 0;
    total = 0;
    largest = 0;
    return this;
  }

  public void add(long place, long bytes) {
    if (count == places.length) {
      places = Arrays.copyOf(places, 2 * count);
      sizes = Arrays.copyOf(sizes, 2 * count);
    }
    places[count] = place;
    sizes[count++] = bytes;
    total += bytes;
    largest = Math.max(largest, bytes);
  }

  /** Becomes a copy of other blocks. */
  public void set(Blocks other) {
    clear();
    for (int i = 0; i < other.count; i++) {
      add(other.places[i], other.sizes[i]);
    }
  }

  /** Adds blocks of one size that start {@code stride} apart. */
  public Blocks addEvenly(long first, long stride, long bytes, int blocks) {
    for (int i = 0; i < blocks; i++) {
      add(first + i * stride, bytes);
    }
    return this;
  }

  /** Adds the nearly equal parts of a vector, cut at multiples of {@code unit}. */
  public Blocks addParts(long vector, long bytes, long unit, int parts) {
    long units = bytes / unit;
    long start = 0;
    for (int i = 1; i <= parts; i++) {
      long end = i == parts ? bytes : units * i / parts * unit;
      add(vector + start, end - start);
      start = end;
    }
    return this;
  }

  /** Adds the sizes of a range of other blocks, back to back from {@code vector}. */
  public Blocks addPacked(long vector, Blocks other, int from, int to) {
    long place = vector;
    for (int i = from; i < to; i++) {
      add(place, other.bytes(i));
      place += other.bytes(i);
    }
    return this;
  }

  /** Adds other blocks, with {@link Plan#NONE} as the size of those that are not that long. */
  public Blocks addLongerThan(long bytes, Blocks other) {
    for (int i = 0; i < other.count; i++) {
      add(other.places[i], other.sizes[i] > bytes ? other.sizes[i] : Plan.NONE);
    }
    return this;
  }

  public int count() {
    return count;
  }

  public long place(int index) {
    return places[index];
  }

  public long bytes(int index) {
    return sizes[index];
  }

  /** The bytes of a range of blocks that lie back to back. */
  public long span(int from, int to) {
    return places[to - 1] + sizes[to - 1] - places[from];
  }

  public long total() {
    return total;
  }

  public long largest() {
    return largest;
  }
}

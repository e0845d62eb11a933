package dev.rankwire.mpj;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A collective's buffer that has a block for each rank.
 *
 * @param first its count is that of every block, unless there are {@code counts}
 * @param displacements in array elements, whatever the datatype's extent
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Blocks(Items first, int @Nullable [] counts, int @Nullable [] displacements) {
  /** The runtime's arguments for a collective with counts: all in elements of the base type. */
  record Flat(@Nullable Object buffer, int[] counts, int[] displacements, boolean isCopy) {}

  Items of(int rank) {
    return counts == null || displacements == null
        ? first.at((long) rank * first.count() * first.type().extent(), first.count())
        : first.at(displacements[rank], counts[rank]);
  }

  Blocks checked(int size) {
    if (counts != null
        && Math.min(counts.length, Errors.given(displacements, "the array of displacements").length)
            < size) {
      throw Errors.of("there must be a count and a displacement for each of " + size + " ranks");
    }
    return this;
  }

  Blocks apartFrom(Items target) {
    return new Blocks(first.apartFrom(target), counts, displacements);
  }

  List<Object[]> objects(int size) {
    checked(size);
    return IntStream.range(0, size).mapToObj(rank -> of(rank).objects()).toList();
  }

  void store(List<Object[]> received) {
    checked(received.size());
    for (int rank = 0; rank < received.size(); rank++) {
      of(rank).store(received.get(rank));
    }
  }

  /** For receiving, after which comes {@link #storeFrom}. */
  Flat flat(int size) {
    checked(size);
    int[] items = Errors.given(counts, "the array of counts");
    int[] starts = Errors.given(displacements, "the array of displacements");
    if (first.type().dense && first.type().size() == 1) {
      return new Flat(first.whole(), items, starts, false);
    }
    int[] elements = new int[size];
    int[] packedStarts = new int[size];
    long total = 0;
    for (int rank = 0; rank < size; rank++) {
      packedStarts[rank] = ItemType.narrowed(total * first.type().size());
      elements[rank] = ItemType.narrowed((long) ItemType.length(items[rank]) * first.type().size());
      total += items[rank];
    }
    return new Flat(first.newElements(total), elements, packedStarts, true);
  }

  /** For sending. */
  Flat filled(int size) {
    Flat flat = flat(size);
    for (int rank = 0; flat.isCopy && rank < size; rank++) {
      System.arraycopy(
          of(rank).elements(), 0, flat.buffer, flat.displacements[rank], flat.counts[rank]);
    }
    return flat;
  }

  void storeFrom(Flat flat) {
    for (int rank = 0; flat.isCopy && rank < flat.counts.length; rank++) {
      of(rank).storeElements(Errors.given(flat.buffer, "the copy"), flat.displacements[rank]);
    }
  }
}

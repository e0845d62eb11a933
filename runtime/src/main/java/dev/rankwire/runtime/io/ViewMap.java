package dev.rankwire.runtime.io;

import dev.rankwire.runtime.datatype.BasicType;
import dev.rankwire.runtime.datatype.Runs;
import dev.rankwire.runtime.datatype.TypeMap;
import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.error.MpiFailure;

/**
 * The bytes of a file that one rank sees, as a stream. An <em>offset</em> counts etypes of the
 * stream, an <em>index</em> counts its bytes, and a <em>position</em> counts bytes of the file.
 */
public final class ViewMap {
  /** Leaves room to round any position up. */
  private static final long MAX_POSITION = 1L << 62;

  private final long displacement;
  private final long etypeBytes;
  private final TypeMap tile;
  private final String representation;
  private final boolean ascending;

  /** The types are as they lie in the file, in the named representation. */
  public ViewMap(long displacement, TypeMap etype, TypeMap filetype, String representation) {
    if (displacement < 0 || displacement > MAX_POSITION) {
      throw new MpiFailure(
          ErrorClass.ARG, "the displacement " + displacement + " is not between 0 and 2^62");
    } else if (etype.size() == 0 || filetype.size() % etype.size() != 0) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "a filetype of %d bytes is not made of etypes of %d"
              .formatted(filetype.size(), etype.size()));
    } else if (filetype.trueLowerBound() < 0 || (filetype.size() > 0 && filetype.extent() <= 0)) {
      throw new MpiFailure(
          ErrorClass.TYPE, "a filetype needs a positive extent, and no negative displacement");
    }
    this.displacement = displacement;
    this.representation = representation;
    etypeBytes = etype.size();
    tile = filetype;
    ascending = Runs.ascend(filetype);
  }

  /** The view that a file is opened with. */
  static ViewMap ofBytes() {
    return new ViewMap(0, TypeMap.of(BasicType.BYTE), TypeMap.of(BasicType.BYTE), "native");
  }

  /** Whether positions grow with the index. Only a view for reading may overlap itself. */
  boolean isAscending() {
    return ascending;
  }

  /** What the ranks' views must have in common. */
  long fingerprint() {
    return (long) representation.hashCode() << Integer.SIZE ^ etypeBytes;
  }

  long etypesIn(long bytes) {
    if (bytes % etypeBytes != 0) {
      throw new MpiFailure(
          ErrorClass.TYPE,
          "the items take %d bytes of the file, which is no whole number of the view's %d-byte etypes"
              .formatted(bytes, etypeBytes));
    }
    return bytes / etypeBytes;
  }

  /** The index of an offset, having checked that so many bytes from there have a position. */
  long indexOf(long offset, long bytes) {
    if (bytes > 0 && tile.size() == 0) {
      throw new MpiFailure(ErrorClass.TYPE, "the view's filetype holds no data");
    }
    double tiles = ((double) offset * etypeBytes + bytes) / Math.max(1, tile.size());
    double reach = tiles * Math.max(tile.extent(), tile.size()) + tile.trueExtent();
    if (offset < 0 || reach + displacement + tile.trueLowerBound() > MAX_POSITION) {
      throw new MpiFailure(
          ErrorClass.ARG, "the offset " + offset + " is negative, or leads beyond 2^62 bytes");
    }
    return offset * etypeBytes;
  }

  long positionOfOffset(long offset) {
    long index = indexOf(offset, 0);
    return tile.size() == 0 ? displacement : positionOf(index);
  }

  long positionOf(long index) {
    long[] found = {0};
    visit(index, 1, (start, _, _, _) -> found[0] = start);
    return found[0];
  }

  /** The first index from {@code low} that lies at or after a position, or else {@code high}. */
  long indexAt(long position, long low, long high) {
    long from = low;
    long to = high;
    while (from < to) {
      long middle = (from + to) >>> 1;
      if (positionOf(middle) < position) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from;
  }

  /** The offset of the first etype that starts after a file of this size. */
  long endOffset(long fileSize) {
    if (tile.size() == 0) {
      return 0;
    }
    long tiles = Math.max(0, fileSize - displacement) / tile.extent() + 1;
    return Math.ceilDiv(indexAt(fileSize, 0, tiles * tile.size()), etypeBytes);
  }

  /** Visits the positions of a range of the stream. */
  void visit(long index, long bytes, Runs.Visitor visitor) {
    Runs.visit(tile, displacement, index, bytes, visitor);
  }
}

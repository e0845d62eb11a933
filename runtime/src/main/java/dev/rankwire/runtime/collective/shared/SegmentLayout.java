package dev.rankwire.runtime.collective.shared;

import dev.rankwire.runtime.collective.selection.CollectiveKind;

/**
 * Where things lie in a segment. Only a part's own member writes it, except for the wake-up bits.
 *
 * <pre>
 * segment:  token, cause | a part for each member
 * part:     position, call and digest, locality | wake-up bits | 8 cells | scratch
 * cell:     flag, signature | piece | piece | ...
 * piece:    the size of its whole block | payload
 * </pre>
 *
 * @param cellBytes the longest payload of a cell that has one piece
 */
record SegmentLayout(int members, long cellBytes) {
  static final int MAX_MEMBERS = 512;
  static final int CELLS = 8;
  static final int LINE = 64;

  static final long TOKEN = 0;
  static final long CAUSE = 8;

  // From the start of a part.
  static final long POSITION = 0;
  static final long CALL_AND_DIGEST = 8;
  static final long LOCALITY = 16;
  static final long WAKE_BITS = 128;

  // From the start of a cell. Each further piece lies a stride after the first.
  static final long FLAG = 0;
  static final long SIGNATURE = 8;
  static final long BLOCK_SIZE = 24;
  static final long PAYLOAD = 32;

  /** The end of the scratch area, for a partial result on its way up a tree. */
  static final long PARTIAL_BYTES = 2048;

  /** Two lines, because processors fetch lines in pairs. */
  private static final long PADDING = 2 * LINE;

  private static final long FIRST_CELL = WAKE_BITS + PADDING;
  private static final long KIB = 1024;

  /** An all-to-all's cells are the longest, since each of its rounds waits for every member. */
  static SegmentLayout of(int members, CollectiveKind kind) {
    long cellBytes =
        switch (kind) {
          case BARRIER -> 0;
          case ALLTOALL, ALLTOALLV -> Math.min(64 * KIB * members, 256 * KIB);
          default -> Math.clamp(4 * KIB * members, 32 * KIB, 128 * KIB);
        };
    return new SegmentLayout(members, cellBytes);
  }

  long bytes() {
    return part(members);
  }

  long partBytes() {
    return partial() + PARTIAL_BYTES + PADDING;
  }

  long part(int member) {
    return PADDING + member * partBytes();
  }

  /** From the start of a part. */
  long cell(int index) {
    return FIRST_CELL + index * (cellBytes + PADDING);
  }

  /** From the start of a part. It is as long as a cell. */
  long scratch() {
    return cell(CELLS);
  }

  /** From the start of a part. */
  long partial() {
    return scratch() + cellBytes;
  }

  /** For a cell with a piece for each other member. No two pieces share a line. */
  long pieceStride() {
    return (cellBytes + LINE) / (members - 1) & -LINE;
  }

  long pieceBytes() {
    return pieceStride() - LINE;
  }
}

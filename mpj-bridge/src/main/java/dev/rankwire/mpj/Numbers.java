package dev.rankwire.mpj;

import mpi.MPI;

/** Translates ranks, tags and results, whose special values differ between the two APIs. */
public final class Numbers {
  public static final int UNDEFINED = -1;

  /** As a source or a tag. */
  public static final int ANY = -2;

  public static final int PROC_NULL = -3;
  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  /** MPJ Express lets tags be negative. These travel as the tags just below {@link #TAG_ZERO}. */
  private static final int NEGATIVE_TAGS = 1024;

  private static final int TAG_ZERO = 0x7654_3000;

  /** The largest tag below which all may be used. */
  public static final int TAG_UB = TAG_ZERO - NEGATIVE_TAGS - 1;

  private Numbers() {}

  /** {@code Shift} gives {@link #UNDEFINED} beyond the edge of a grid. */
  static int destination(int rank) {
    if (rank >= 0) {
      return rank;
    } else if (rank == PROC_NULL || rank == UNDEFINED) {
      return MPI.PROC_NULL;
    }
    throw Errors.of("there is no rank " + rank);
  }

  static int source(int rank) {
    return rank == ANY ? MPI.ANY_SOURCE : destination(rank);
  }

  static int sendTag(int tag) {
    if (tag >= 0 && (tag <= TAG_UB || tag >= TAG_ZERO)) {
      return tag;
    } else if (tag < 0 && tag >= -NEGATIVE_TAGS) {
      return TAG_ZERO + tag;
    }
    throw Errors.of("the tag %d is not from %d to %d".formatted(tag, -NEGATIVE_TAGS, TAG_UB));
  }

  static int receiveTag(int tag) {
    return tag == ANY ? MPI.ANY_TAG : sendTag(tag);
  }

  static int sourceFrom(int rank) {
    if (rank >= 0) {
      return rank;
    }
    return rank == MPI.PROC_NULL ? PROC_NULL : ANY;
  }

  static int tagFrom(int tag) {
    if (tag < 0) {
      return ANY;
    }
    return tag > TAG_UB && tag < TAG_ZERO ? tag - TAG_ZERO : tag;
  }

  /** For a rank or count that may be missing, as {@code UNDEFINED} or {@code PROC_NULL}. */
  static int orUndefined(int number) {
    return Math.max(number, UNDEFINED);
  }

  static int comparisonFrom(int result) {
    return switch (result) {
      case MPI.IDENT -> IDENT;
      case MPI.CONGRUENT -> CONGRUENT;
      case MPI.SIMILAR -> SIMILAR;
      default -> UNEQUAL;
    };
  }
}

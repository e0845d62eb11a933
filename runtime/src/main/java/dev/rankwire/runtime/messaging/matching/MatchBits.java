package dev.rankwire.runtime.messaging.matching;

/** A source rank and a tag in one word, the source in the upper half. Either may be a wildcard. */
public final class MatchBits {
  /** The wildcard. A message's own source and tag are never negative. */
  public static final int ANY = -1;

  private MatchBits() {}

  public static long of(int source, int tag) {
    return (long) source << 32 | Integer.toUnsignedLong(tag);
  }

  public static int source(long matchBits) {
    return (int) (matchBits >> 32);
  }

  public static int tag(long matchBits) {
    return (int) matchBits;
  }

  /** Whether a message may carry them: neither half is a wildcard or otherwise negative. */
  public static boolean isExact(long matchBits) {
    return (source(matchBits) | tag(matchBits)) >= 0;
  }
}

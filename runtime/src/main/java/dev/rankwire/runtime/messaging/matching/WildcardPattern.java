package dev.rankwire.runtime.messaging.matching;

/** Which of a receive's source and tag are wildcards, as a number from 0 to 3. */
final class WildcardPattern {
  static final int EXACT = 0;
  static final int COUNT = 4;

  private static final int ANY_TAG = 1;
  private static final int ANY_SOURCE = 2;

  private WildcardPattern() {}

  static int of(long matchBits) {
    return (MatchBits.source(matchBits) == MatchBits.ANY ? ANY_SOURCE : 0)
        | (MatchBits.tag(matchBits) == MatchBits.ANY ? ANY_TAG : 0);
  }

  /**
   * The match bits of a receive that has this pattern and matches a message with the given ones.
   */
  static long widen(long matchBits, int pattern) {
    return MatchBits.of(
        (pattern & ANY_SOURCE) != 0 ? MatchBits.ANY : MatchBits.source(matchBits),
        (pattern & ANY_TAG) != 0 ? MatchBits.ANY : MatchBits.tag(matchBits));
  }
}

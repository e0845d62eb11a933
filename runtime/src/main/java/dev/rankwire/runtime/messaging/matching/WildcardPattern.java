package dev.rankwire.runtime.messaging.matching;

import dev.rankwire.runtime.messaging.Frames;
import dev.rankwire.runtime.messaging.Messenger;

/** The four ways in which a receive's label can match a message's: which halves are wildcards. */
final class WildcardPattern {
  static final int EXACT = 0;
  static final int COUNT = 4;

  private static final int ANY_TAG = 1;
  private static final int ANY_SOURCE = 2;

  private WildcardPattern() {}

  static int of(long label) {
    return (Frames.source(label) == Messenger.ANY ? ANY_SOURCE : 0)
        | (Frames.tag(label) == Messenger.ANY ? ANY_TAG : 0);
  }

  /** The label of a receive that has this pattern and matches a message's label. */
  static long widen(long label, int pattern) {
    return Frames.label(
        (pattern & ANY_SOURCE) != 0 ? Messenger.ANY : Frames.source(label),
        (pattern & ANY_TAG) != 0 ? Messenger.ANY : Frames.tag(label));
  }
}

package dev.rankwire.runtime.collective;

import dev.rankwire.runtime.collective.selection.CollectiveKind;

/**
 * Hands out one communicator's tags. Each collective has its own, so outstanding ones never take
 * each other's messages: its kind, above a count of the calls of that kind. Counting kinds apart
 * lets the ranks still meet in a barrier after one of them has had a gather's arguments refused.
 */
@SuppressWarnings("EnumOrdinal") // A plain table, because every collective starts here.
final class Tags {
  private static final int COUNT_BITS = 26;
  private static final int KINDS = CollectiveKind.values().length;

  /**
   * A persistent collective may outlive a wrap of that count, so its tag has this bit set. Such
   * tags are even, and the odd ones are for wake-ups: first each kind's, then each persistent
   * one's.
   */
  private static final int PERSISTENT = 1 << 30;

  private final int[] calls = new int[KINDS];
  private int nextPersistent = 2 * KINDS;

  static int wakeUpOf(int persistentTag) {
    return persistentTag + 1;
  }

  static int wakeUpOf(CollectiveKind kind) {
    return wakeUpOf(PERSISTENT | 2 * kind.ordinal());
  }

  int next(CollectiveKind kind) {
    return kind.ordinal() << COUNT_BITS | (calls[kind.ordinal()]++ & ((1 << COUNT_BITS) - 1));
  }

  int nextPersistent() {
    int tag = PERSISTENT | nextPersistent;
    nextPersistent = nextPersistent + 2 < PERSISTENT ? nextPersistent + 2 : 2 * KINDS;
    return tag;
  }

  /** Counts wrap, so the half that follows the present count is taken to lie ahead. */
  boolean liesAhead(int tag) {
    if ((tag & PERSISTENT) != 0) {
      return ((tag - nextPersistent) & (PERSISTENT >> 1)) == 0;
    }
    return ((tag - calls[tag >>> COUNT_BITS]) & (1 << (COUNT_BITS - 1))) == 0;
  }
}

package dev.rankwire.runtime.messaging.partitioned;

/**
 * What a partitioned send tells its receive, once.
 *
 * @param firstTag the tag of each run's first message, from which the others count on
 * @param messageBytes the length of each message but the last
 * @param bytes the length of them all
 */
record Header(int firstTag, int messages, long messageBytes, long bytes) {
  static final int LONGS = 4;

  /** The most messages in a run. Where there are more partitions, neighbours share one. */
  static final int MAX_MESSAGES = 4096;

  long[] encode() {
    return new long[] {firstTag, messages, messageBytes, bytes};
  }

  static Header decode(long[] words) {
    return new Header((int) words[0], (int) words[1], words[2], words[3]);
  }
}

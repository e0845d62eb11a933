package dev.rankwire.runtime.transport.verbs.rail;

/**
 * How a rank divides its locked-memory limit: a quarter for frames, an eighth each for staging and
 * for connections, and a quarter for the program's buffers. The rest is left to smaller things,
 * such as completion queues, which count too.
 *
 * @param receiveBuffers frame buffers that a rail's shared receive queue starts with, and grows by
 * @param maxReceiveBuffers the most that it grows to
 * @param shortBuffers short buffers that a rail sends from
 * @param sendBuffers frame buffers that a rail sends from
 * @param stagingBytes the size of each of a rail's staging buffers
 * @param cacheBytes the most of the program's memory that is registered at once
 */
public record LockedMemoryBudget(
    long lockLimit,
    int receiveBuffers,
    int maxReceiveBuffers,
    int shortBuffers,
    int sendBuffers,
    int stagingBytes,
    long cacheBytes) {
  public static final long MIN_LOCK_LIMIT = 2 << 20;
  public static final int STAGING_BUFFERS = 8;

  private static final int MIN_FRAME_BUFFERS = 18;
  private static final int MAX_FRAME_BUFFERS = 384;
  private static final int MIN_STAGING_BYTES = 16 << 10;
  private static final int MAX_STAGING_BYTES = 512 << 10;
  private static final long MAX_TOTAL_STAGING = 8 << 20;
  private static final int MAX_RECEIVE_BUFFERS = 1024;
  private static final int MIN_SHORT_BUFFERS = 64;
  private static final int MAX_SHORT_BUFFERS = 1024;
  private static final int MAX_WINDOW = 32;

  public static LockedMemoryBudget within(long lockLimit, int rails) {
    long affordable = lockLimit / 4 / rails / FrameLayout.BUFFER_BYTES;
    int frameBuffers = Math.clamp(affordable, MIN_FRAME_BUFFERS, MAX_FRAME_BUFFERS);
    int sendBuffers = frameBuffers / 3;
    int receiveBuffers = frameBuffers - sendBuffers;
    long staging = Math.min(lockLimit / 8, MAX_TOTAL_STAGING) / rails / STAGING_BUFFERS;
    return new LockedMemoryBudget(
        lockLimit,
        receiveBuffers,
        Math.clamp(affordable - sendBuffers, receiveBuffers, MAX_RECEIVE_BUFFERS),
        Math.clamp(
            lockLimit / 64 / rails / SendBuffers.SHORT_BYTES, MIN_SHORT_BUFFERS, MAX_SHORT_BUFFERS),
        sendBuffers,
        Integer.highestOneBit(Math.clamp(staging, MIN_STAGING_BYTES, MAX_STAGING_BYTES)),
        lockLimit / 4);
  }

  /** The frames that one peer may have under way: never all of the receive buffers. */
  public int window() {
    return Math.min(MAX_WINDOW, receiveBuffers / 2);
  }

  /** For connections. Without a shared receive queue, they also get its share. */
  long connectionBytes(boolean sharesReceives) {
    return lockLimit / 8 + (sharesReceives ? 0 : lockLimit / 6);
  }

  public static String describe(long bytes) {
    if (bytes == Long.MAX_VALUE) {
      return "unlimited";
    }
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
  }
}

package dev.rankwire.runtime.transport.verbs.rail;

/**
 * How a rank divides its locked-memory limit: a quarter for frames, an eighth for staging and a
 * quarter for the program's buffers. The rest is left to the device's own queues, which count too.
 *
 * @param receiveBuffers frame buffers in a rail's shared receive queue
 * @param sendBuffers frame buffers that a rail sends from
 * @param stagingBytes the size of each of a rail's staging buffers
 * @param cacheBytes the most of the program's memory that is registered at once
 */
public record LockedMemoryBudget(
    long lockLimit, int receiveBuffers, int sendBuffers, int stagingBytes, long cacheBytes) {
  public static final long MIN_LOCK_LIMIT = 2 << 20;
  public static final int STAGING_BUFFERS = 8;

  private static final int MIN_FRAME_BUFFERS = 18;
  private static final int MAX_FRAME_BUFFERS = 384;
  private static final int MIN_STAGING_BYTES = 16 << 10;
  private static final int MAX_STAGING_BYTES = 256 << 10;
  private static final long MAX_TOTAL_STAGING = 8 << 20;
  private static final int MAX_WINDOW = 32;

  public static LockedMemoryBudget within(long lockLimit, int rails) {
    int frameBuffers =
        Math.clamp(
            lockLimit / 4 / rails / FrameLayout.BUFFER_BYTES, MIN_FRAME_BUFFERS, MAX_FRAME_BUFFERS);
    long staging = Math.min(lockLimit / 8, MAX_TOTAL_STAGING) / rails / STAGING_BUFFERS;
    return new LockedMemoryBudget(
        lockLimit,
        frameBuffers - frameBuffers / 3,
        frameBuffers / 3,
        Integer.highestOneBit(Math.clamp(staging, MIN_STAGING_BYTES, MAX_STAGING_BYTES)),
        lockLimit / 4);
  }

  /** The frames that one peer may have under way: never all of the receive buffers. */
  public int window() {
    return Math.min(MAX_WINDOW, receiveBuffers / 2);
  }

  public static String describe(long bytes) {
    if (bytes == Long.MAX_VALUE) {
      return "unlimited";
    }
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
  }
}

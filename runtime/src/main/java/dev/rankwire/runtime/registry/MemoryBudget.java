package dev.rankwire.runtime.registry;

import dev.rankwire.pmi.protocol.RankEnvironment;

/**
 * What the runtime may keep outside the heap. The agent gives the heap 70% of a rank's share of its
 * container. These take a seventh of the share between them, and the JVM needs the rest.
 *
 * @param unexpectedBytes for messages that arrive before their receive
 * @param idleBytes for memory that is kept only to be used again
 * @param socketBytes for the buffers of sockets that have nothing under way
 * @param segmentBytes for the rank's own parts of the segments that collectives share in a pod
 */
public record MemoryBudget(
    long unexpectedBytes, long idleBytes, long socketBytes, long segmentBytes) {
  /** From this share on, the default of {@link Setting#UNEXPECTED_LIMIT} fits. */
  private static final long AMPLE_BYTES = 1L << 30;

  private static final long MAX_IDLE_BYTES = 32 << 20;
  private static final long MAX_SEGMENT_BYTES = 16 << 20;

  public static MemoryBudget of(Registry registry) {
    long share = shareOf(registry);
    long limit = registry.number(Setting.UNEXPECTED_LIMIT);
    return new MemoryBudget(
        registry.isSet(Setting.UNEXPECTED_LIMIT) ? limit : Math.min(limit, share / 16),
        Math.min(MAX_IDLE_BYTES, share / 32),
        share / 32,
        Math.min(MAX_SEGMENT_BYTES, share / 64));
  }

  private static long shareOf(Registry registry) {
    String share = registry.variable(RankEnvironment.MEMORY_BYTES);
    try {
      return share.isEmpty() ? AMPLE_BYTES : Math.max(0, Long.parseLong(share));
    } catch (NumberFormatException notFromAnAgent) {
      return AMPLE_BYTES;
    }
  }
}

package dev.rankwire.runtime.messaging.progress;

/**
 * Stops a rank from spinning while it shares its core with the rank that it waits for, as happens
 * when other work takes the other cores. The sign is a wait that outlasts all its spins, and then
 * ends with one brief yield.
 */
final class AdaptiveSpinning {
  /** After so many waits without spins the rank tries them again, which costs about 3%. */
  static final int WAITS_WITHOUT_SPINS = 2048;

  /** A rank hands the core back sooner than this. Other work keeps it for a time slice. */
  static final long BRIEF_NANOS = 200_000;

  private final int spins;
  private int limit;
  private int waitsLeft;
  private boolean endedByBriefYield;

  /** {@code spins} is for a rank with a core of its own. */
  AdaptiveSpinning(int spins) {
    this.spins = spins;
    limit = spins;
  }

  /** How many spins come before a wait's first yield. */
  int limit() {
    return limit;
  }

  boolean isCoreShared() {
    return spins == 0 || waitsLeft > 0;
  }

  /** For good: threads that share a rank must give way to each other. */
  void stop() {
    limit = 0;
    waitsLeft = 0;
  }

  void onFirstYield(long nanos) {
    boolean brief = nanos < BRIEF_NANOS;
    if (waitsLeft > 0) {
      waitsLeft = brief ? waitsLeft - 1 : 0;
    } else if (brief && endedByBriefYield) {
      waitsLeft = WAITS_WITHOUT_SPINS;
    }
    limit = waitsLeft > 0 ? 0 : spins;
    endedByBriefYield = brief && waitsLeft == 0;
  }

  void onLaterYield() {
    endedByBriefYield = false;
  }
}

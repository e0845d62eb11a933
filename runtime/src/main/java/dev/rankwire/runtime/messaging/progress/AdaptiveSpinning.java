package dev.rankwire.runtime.messaging.progress;

/**
 * Stops a rank from spinning while it shares its core with the rank that it waits for, as happens
 * when other work takes the other cores. The sign is that one wait after another outlasts all its
 * spins, and then ends with one brief yield. An interrupt does that to a single wait.
 */
final class AdaptiveSpinning {
  /** After so many waits without spins the rank tries them again, which costs about 3%. */
  static final int WAITS_WITHOUT_SPINS = 2048;

  /** A rank hands the core back sooner than this. Other work keeps it for a time slice. */
  static final long BRIEF_NANOS = 200_000;

  /** A rank may wait for others too, which have cores and so answer while it spins. */
  static final int MAX_WAITS_APART = 4;

  private final int spins;
  private int limit;
  private int waitsLeft;
  private boolean endedByBriefYield;
  private long waitsSinceYield;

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
    return waitsLeft > 0;
  }

  /** For good: threads that share a rank must give way to each other. */
  void stop() {
    limit = 0;
    waitsLeft = 0;
  }

  /** At each spin of a wait, with the idle polls that it has had. */
  void onSpin(int idlePolls) {
    waitsSinceYield += 1 - Integer.signum(idlePolls);
  }

  void onFirstYield(long nanos) {
    boolean brief = nanos < BRIEF_NANOS;
    if (waitsLeft > 0) {
      waitsLeft = brief ? waitsLeft - 1 : 0;
    } else if (brief && endedByBriefYield && waitsSinceYield <= MAX_WAITS_APART) {
      waitsLeft = WAITS_WITHOUT_SPINS;
    }
    limit = waitsLeft > 0 ? 0 : spins;
    endedByBriefYield = brief && waitsLeft == 0;
    waitsSinceYield = 0;
  }

  void onLaterYield() {
    endedByBriefYield = false;
  }
}

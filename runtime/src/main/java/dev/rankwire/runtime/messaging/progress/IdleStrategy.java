package dev.rankwire.runtime.messaging.progress;

/**
 * What a waiting call does between polls that find nothing: so many spins, then so many yields,
 * then sleep. Spinning answers soonest, but costs a whole time slice when the awaited rank needs
 * the core.
 */
public record IdleStrategy(int spins, int yields, boolean adaptive) {
  /** Every rank has a core. The yields last for milliseconds, and let the JIT compiler run. */
  public static final IdleStrategy SPIN = new IdleStrategy(1_000, 20_000, false);

  /** The same, for as long as other work leaves it that core: see {@link AdaptiveSpinning}. */
  public static final IdleStrategy ADAPTIVE = new IdleStrategy(SPIN.spins, SPIN.yields, true);

  /** Ranks outnumber cores. */
  public static final IdleStrategy YIELD = new IdleStrategy(0, 2_000, false);

  /** Ranks outnumber a CPU quota, which a yield on an idle core uses up as a spin does. */
  public static final IdleStrategy SLEEP = new IdleStrategy(0, 20, false);

  private static final int MAX_COUNTED_SLEEPS = 1_000;

  boolean yieldsAt(int idlePolls) {
    return idlePolls < spins + yields;
  }

  int sleepsAt(int idlePolls) {
    return idlePolls - spins - yields;
  }

  int next(int idlePolls) {
    return Math.min(idlePolls + 1, spins + yields + MAX_COUNTED_SLEEPS);
  }
}

package dev.rankwire.runtime.profile;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/** How long a measurement lasts. It ends early if its result is no longer {@code wanted}. */
record Period(Duration length, BooleanSupplier wanted) {
  private static final int MEAN_PAUSE_MILLIS = 20;
  private static final int SAMPLES_PER_CHECK = 64;

  void await() throws InterruptedException {
    sample(() -> {});
  }

  /** The pauses vary, so that the samples keep no step with a program's loop. */
  void sample(Runnable sample) throws InterruptedException {
    long end = System.nanoTime() + length.toNanos();
    int samples = 0;
    do {
      Thread.sleep(ThreadLocalRandom.current().nextInt(1, 2 * MEAN_PAUSE_MILLIS));
      sample.run();
    } while (System.nanoTime() - end < 0
        && (++samples % SAMPLES_PER_CHECK != 0 || wanted.getAsBoolean()));
  }
}

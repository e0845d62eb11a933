package dev.rankwire.runtime.messaging.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Fails if the JVM's way of reading a thread's stack is no fence for that thread. */
class BiasTest {
  private static final Duration TIME = Duration.ofSeconds(1);

  private final AtomicReference<Bias> offered = new AtomicReference<>();
  private final AtomicLong entries = new AtomicLong();
  private final long[] uncached = new long[1 << 22];
  private volatile boolean done;

  @Test
  void anOwnerNeverEntersOnceARevokerHasSeenItOutside() throws InterruptedException {
    Thread owner = Thread.ofPlatform().daemon().start(this::keepEntering);
    long start = System.nanoTime();
    try {
      do {
        Bias bias;
        while ((bias = offered.get()) == null) {
          Thread.onSpinWait();
        }
        while (!bias.revoke()) {
          Thread.onSpinWait();
        }
        long seen = entries.get();
        for (int i = 0; i < 60; i++) {
          Thread.onSpinWait();
        }
        assertThat(entries.get()).isEqualTo(seen);
        offered.set(null);
      } while (System.nanoTime() - start < TIME.toNanos());
    } finally {
      done = true;
      owner.join();
    }
  }

  private void keepEntering() {
    SplittableRandom random = new SplittableRandom(1);
    while (!done) {
      Bias bias = new Bias(Thread.currentThread(), 0);
      offered.set(bias);
      while (!done && enterOnce(bias, random)) {}
      while (!done && offered.get() != null) {
        Thread.onSpinWait();
      }
    }
  }

  private boolean enterOnce(Bias bias, SplittableRandom random) {
    // A cache miss keeps the write of the depth waiting in the processor's store buffer.
    uncached[random.nextInt(uncached.length)] = 1;
    if (!bias.tryEnter()) {
      return false;
    }
    entries.setOpaque(entries.getOpaque() + 1);
    return bias.tryExit();
  }
}

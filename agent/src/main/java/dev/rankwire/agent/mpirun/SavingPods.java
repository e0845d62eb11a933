package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.EventLoop;
import java.time.Duration;
import java.util.BitSet;

/** Pod 0's part in a {@link GracePeriod}: it says when no pod has a rank at work any more. */
final class SavingPods {
  /** A pod that has said nothing by then is taken to have no ranks. */
  static final Duration ANSWER_TIME = Duration.ofSeconds(10);

  /** For the ranks' last output to come through mpirun. */
  static final Duration OUTPUT_TIME = Duration.ofMillis(300);

  private final EventLoop loop;
  private final Runnable release;
  private final BitSet silent = new BitSet();
  private final BitSet saving = new BitSet();
  private boolean released;

  SavingPods(int pods, EventLoop loop, Runnable release) {
    this.loop = loop;
    this.release = release;
    silent.set(0, pods);
  }

  void start() {
    loop.after(
        ANSWER_TIME,
        () -> {
          silent.clear();
          releaseIfIdle();
        });
  }

  void heard(int pod, boolean isSaving) {
    silent.clear(pod);
    saving.set(pod, isSaving);
    releaseIfIdle();
  }

  private boolean isIdle() {
    return silent.isEmpty() && saving.isEmpty() && !released;
  }

  private void releaseIfIdle() {
    if (isIdle()) {
      loop.after(
          OUTPUT_TIME,
          () -> {
            if (isIdle()) {
              released = true;
              release.run();
            }
          });
    }
  }
}

package dev.rankwire.runtime.messaging.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressLockTest {
  private long count;

  private void increment(ProgressLock lock) {
    lock.enter();
    long before = count;
    lock.enter();
    lock.exit();
    count = before + 1;
    lock.exit();
  }

  private static <T> T onAnotherThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Thread::startVirtualThread).join();
  }

  @Test
  void noUpdateIsLostWhenABiasIsRevokedFromAThreadThatKeepsEntering() throws Exception {
    for (int round = 0; round < 100; round++) {
      ProgressLock lock = new ProgressLock(false);
      count = 0;
      Thread other =
          (round % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual())
              .start(
                  () -> {
                    for (int i = 0; i < 2000; i++) {
                      increment(lock);
                    }
                  });
      long own = 0;
      for (; other.isAlive(); own++) {
        increment(lock);
      }
      other.join();
      assertThat(count).isEqualTo(own + 2000);
    }
  }

  /** Each round is short, so that most of its time falls within the lock's few handovers. */
  @Test
  void noUpdateIsLostWhileThreeThreadsWaitAndLendTheMutex() {
    int updates = 200;
    for (int round = 0; round < 100; round++) {
      ProgressLock lock = new ProgressLock(false);
      SplittableRandom seeds = new SplittableRandom(round);
      count = 0;
      List<CompletableFuture<Void>> threads =
          seeds
              .splits(3)
              .map(
                  random ->
                      CompletableFuture.runAsync(
                          () ->
                              IntStream.range(0, updates)
                                  .forEach(_ -> update(lock, random.nextInt(8))),
                          Thread.ofPlatform().daemon()::start))
              .toList();
      threads.forEach(CompletableFuture::join);
      assertThat(count).isEqualTo(3L * updates);
    }
  }

  private void update(ProgressLock lock, int variant) {
    lock.enter();
    lock.enter();
    if (variant == 0) {
      lock.reacquire(lock.releaseAll());
    }
    long before = count;
    if (variant == 1) {
      lock.lendMutex();
      lock.takeMutexBack();
    }
    lock.exit();
    count = before + 1;
    lock.exit();
  }

  @Test
  void threadsThatTakeTurnsNeverMakeAWaitShared() {
    ProgressLock lock = new ProgressLock(false);
    increment(lock);
    assertThat(lock.hasSeveralThreads()).isFalse();
    for (int turn = 0; turn < 20; turn++) {
      boolean shared =
          onAnotherThread(
              () -> {
                lock.enter();
                boolean seen = lock.isShared();
                lock.exit();
                return seen;
              });
      assertThat(shared).isFalse();
    }
    assertThat(lock.hasSeveralThreads()).isTrue();
  }

  @Test
  void theMutexIsLentAndTakenBackWithoutLettingInAThreadThatWaits() throws Exception {
    ProgressLock lock = new ProgressLock(false);
    lock.enter();
    Thread other = Thread.ofPlatform().start(() -> increment(lock));
    while (!lock.isShared()) {
      Thread.onSpinWait();
    }
    Lock mutex = lock.lendMutex();
    assertThat(onAnotherThread(() -> mutex.tryLock())).isFalse();
    lock.takeMutexBack();
    assertThat(count).isZero();
    lock.exit();
    other.join();
    assertThat(count).isOne();
  }
}

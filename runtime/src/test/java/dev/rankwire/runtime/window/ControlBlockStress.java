package dev.rankwire.runtime.window;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.testing.StressMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** The memory ordering of a window's locks. An outcome that is not listed is forbidden. */
public final class ControlBlockStress {
  private static final int BYTES = ControlBlock.BYTES + 2 * Long.BYTES;
  private static final StressMemory SEGMENTS = new StressMemory(BYTES);

  private ControlBlockStress() {}

  /** A segment of two counters. Each method returns their sum. */
  private record Segment(ControlBlock control, long counters) {
    static Segment next() {
      long memory = SEGMENTS.next(BYTES);
      return new Segment(new ControlBlock(memory), memory + ControlBlock.BYTES);
    }

    long read() {
      return NativeMemory.getLong(counters) + NativeMemory.getLong(counters + Long.BYTES);
    }

    long add() {
      NativeMemory.putLong(counters, NativeMemory.getLong(counters) + 1);
      NativeMemory.putLong(counters + Long.BYTES, NativeMemory.getLong(counters + Long.BYTES) + 1);
      return read();
    }

    long addUnderExclusiveLock() {
      while (!control.tryLockExclusive()) {
        Thread.onSpinWait();
      }
      long sum = add();
      control.unlock();
      return sum;
    }

    long readUnderSharedLock() {
      while (!control.tryLockShared(false)) {
        Thread.onSpinWait();
      }
      long sum = read();
      control.unlock();
      return sum;
    }

    long addAtomically() {
      control.lockAccumulate();
      long sum = add();
      control.unlockAccumulate();
      return sum;
    }
  }

  @JCStressTest
  @Outcome(
      id = {"2, 4", "4, 2"},
      expect = ACCEPTABLE,
      desc = "One after the other")
  @State
  public static class TwoWriters {
    private final Segment segment = Segment.next();

    @Actor
    public void first(JJ_Result result) {
      result.r1 = segment.addUnderExclusiveLock();
    }

    @Actor
    public void second(JJ_Result result) {
      result.r2 = segment.addUnderExclusiveLock();
    }
  }

  @JCStressTest
  @Outcome(
      id = {"2, 0", "2, 2"},
      expect = ACCEPTABLE,
      desc = "The reader sees all of an epoch or none")
  @State
  public static class WriterAndReader {
    private final Segment segment = Segment.next();

    @Actor
    public void writer(JJ_Result result) {
      result.r1 = segment.addUnderExclusiveLock();
    }

    @Actor
    public void reader(JJ_Result result) {
      result.r2 = segment.readUnderSharedLock();
    }
  }

  @JCStressTest
  @Outcome(
      id = {"2, 4", "4, 2"},
      expect = ACCEPTABLE,
      desc = "No accumulate is lost")
  @State
  public static class TwoAccumulates {
    private final Segment segment = Segment.next();

    @Actor
    public void first(JJ_Result result) {
      result.r1 = segment.addAtomically();
    }

    @Actor
    public void second(JJ_Result result) {
      result.r2 = segment.addAtomically();
    }
  }
}

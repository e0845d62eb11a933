package dev.rankwire.runtime.collective.shared;

import static dev.rankwire.runtime.collective.shared.SegmentLayout.PAYLOAD;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.rankwire.runtime.collective.selection.CollectiveKind;
import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.testing.StressMemory;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The memory ordering of a collective's segment. An outcome that is not listed is forbidden. */
public final class SegmentStress {
  private static final SegmentLayout LAYOUT = SegmentLayout.of(2, CollectiveKind.BARRIER);
  private static final StressMemory SEGMENTS = new StressMemory(LAYOUT.bytes());
  private static final long ROUND = Segment.firstRoundOf(1);
  private static final long NOT_POSTED = -1;

  private SegmentStress() {}

  /** Member 0 posts, and member 1 reads. */
  private record Pair(Segment writer, Segment reader) {
    static Pair next() {
      long memory = SEGMENTS.next(LAYOUT.bytes());
      return new Pair(new Segment(memory, LAYOUT, 0), new Segment(memory, LAYOUT, 1));
    }

    Pair post(long round, long value) {
      NativeMemory.putLong(writer.cell(0, round) + PAYLOAD, value);
      // In the cell's second line.
      NativeMemory.putLong(writer.cell(0, round) + PAYLOAD + SegmentLayout.LINE, value);
      writer.post(round, new int[] {1});
      return this;
    }

    long read() {
      long cell = reader.cell(0, ROUND);
      return reader.isPosted(cell, ROUND)
          ? NativeMemory.getLong(cell + PAYLOAD)
              + NativeMemory.getLong(cell + PAYLOAD + SegmentLayout.LINE)
          : NOT_POSTED;
    }
  }

  @JCStressTest
  @Outcome(
      id = {"-1", "2"},
      expect = ACCEPTABLE,
      desc = "Nothing, or the whole piece")
  @State
  public static class Posting {
    private final Pair pair = Pair.next();

    @Actor
    public void writer() {
      pair.post(ROUND, 1);
    }

    @Actor
    public void reader(J_Result result) {
      result.r1 = pair.read();
    }
  }

  @JCStressTest
  @Outcome(id = "2", expect = ACCEPTABLE, desc = "The reader sees only the first post")
  @State
  public static class ReusingACell {
    private final Pair pair = Pair.next().post(ROUND, 1);

    @Actor
    public void writer() {
      if (pair.writer().lateReader(ROUND + SegmentLayout.CELLS) == Segment.NONE) {
        pair.post(ROUND + SegmentLayout.CELLS, 10);
      }
    }

    @Actor
    public void reader(J_Result result) {
      result.r1 = pair.read();
      pair.reader().moveTo(ROUND + 1);
    }
  }

  @JCStressTest
  @Outcome(
      id = {"0", "2"},
      expect = ACCEPTABLE,
      desc = "It has not left, or its post is there")
  @State
  public static class LeavingACall {
    private final Pair pair = Pair.next();

    @Actor
    public void writer() {
      pair.post(ROUND, 1).writer().moveTo(Segment.firstRoundOf(2));
    }

    @Actor
    public void reader(J_Result result) {
      result.r1 = pair.reader().hasLeft(0, 1) ? pair.read() : 0;
    }
  }

  @JCStressTest
  @Outcome(
      id = {"true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "Sent or withdrawn")
  @State
  public static class WithdrawingAWakeUp {
    private final Pair pair = Pair.next();

    public WithdrawingAWakeUp() {
      pair.reader().requestWakeUp(0);
    }

    @Actor
    public void writer(ZZ_Result result) {
      result.r1 = pair.writer().takeWakeUp(1);
    }

    @Actor
    public void reader(ZZ_Result result) {
      result.r2 = pair.reader().withdrawWakeUp(0);
    }
  }
}

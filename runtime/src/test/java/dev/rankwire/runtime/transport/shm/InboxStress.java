package dev.rankwire.runtime.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.testing.StressMemory;
import dev.rankwire.runtime.transport.FrameSink;
import java.util.Arrays;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;
import org.openjdk.jcstress.infra.results.J_Result;

/** The memory ordering of an inbox. An outcome that is not listed is forbidden. */
public final class InboxStress {
  private static final InboxLayout LAYOUT = new InboxLayout(2, 8, 1024);
  private static final StressMemory INBOXES = new StressMemory(LAYOUT.bytes());
  private static final int LONGS = 16;
  private static final long TORN = -1;

  private InboxStress() {}

  /** An inbox whose frames carry one digit throughout, and a record of the digits received. */
  private static final class Box implements FrameSink {
    final InboxReader reader;
    final RingWriter[] writers = new RingWriter[2];
    long digits;

    Box() {
      long inbox = INBOXES.next(LAYOUT.ringOffset(0));
      for (int sender = 0; sender < writers.length; sender++) {
        long ring = inbox + LAYOUT.ringOffset(sender);
        NativeMemory.ALL.asSlice(ring, LAYOUT.dataOffset() + 2 * LONGS * 8).fill((byte) 0);
        writers[sender] = new RingWriter(inbox, LAYOUT, sender, new LineWarmer(), null);
      }
      reader = new InboxReader(inbox, LAYOUT, new int[] {0, 1}, this);
    }

    boolean send(int sender, long digit, int longs) {
      long[] payload = new long[longs];
      Arrays.fill(payload, digit);
      return writers[sender].trySend(
          digit, digit, digit, Region.of(payload), 0, longs * Long.BYTES);
    }

    long drain() {
      while (reader.poll()) {}
      return digits;
    }

    @Override
    public void onFrame(int peer, long word0, long word1, long word2, long payload, int length) {
      boolean whole = word0 == word1 && word1 == word2;
      for (int at = 0; at < length; at += Long.BYTES) {
        whole &= NativeMemory.getLong(payload + at) == word0;
      }
      digits = whole && digits != TORN ? (10 * digits + word0) % 100 : TORN;
    }

    @Override
    public void onPeerFailed(int peer, String cause) {
      throw new AssertionError(cause);
    }
  }

  @JCStressTest
  @Outcome(
      id = {"0", "1", "12"},
      expect = ACCEPTABLE,
      desc = "Frames arrive whole and in order, from the cell and from the data ring")
  @State
  public static class Publishing {
    private final Box box = new Box();

    @Actor
    public void sender() {
      box.send(1, 1, 2);
      box.send(1, 2, LONGS);
    }

    @Actor
    public void owner(J_Result result) {
      result.r1 = box.drain();
    }
  }

  @JCStressTest
  @Outcome(
      id = {"12", "21"},
      expect = ACCEPTABLE,
      desc = "No doorbell is lost, to another sender or to the owner that is answering")
  @State
  public static class Ringing {
    private final Box box = new Box();

    @Actor
    public void sender() {
      box.send(0, 1, LONGS);
    }

    @Actor
    public void otherSenderAndOwner() {
      box.send(1, 2, LONGS);
      box.drain();
    }

    @Arbiter
    public void afterwards(J_Result result) {
      result.r1 = box.drain();
    }
  }

  @JCStressTest
  @Outcome(id = "11, 0", expect = ACCEPTABLE, desc = "The ring was still full")
  @Outcome(
      id = {"11, 1", "12, 1"},
      expect = ACCEPTABLE,
      desc = "A cell was written again only after it had been read")
  @State
  public static class Reusing {
    private final Box box = new Box();

    public Reusing() {
      while (box.send(1, 1, 1)) {}
    }

    @Actor
    public void sender(JJ_Result result) {
      result.r2 = box.send(1, 2, 1) ? 1 : 0;
    }

    @Actor
    public void owner(JJ_Result result) {
      result.r1 = box.drain();
    }
  }

  @JCStressTest
  @Outcome(
      id = {"0", "123"},
      expect = ACCEPTABLE,
      desc = "A sender's address is absent or whole")
  @State
  public static class PublishingAnAddress {
    private final long slot = INBOXES.next(InboxAddress.BYTES);

    @Actor
    public void sender() {
      new InboxAddress(1, 2, 3).writeTo(slot);
    }

    @Actor
    public void owner(J_Result result) {
      InboxAddress seen = InboxAddress.readFrom(slot);
      result.r1 = seen == null ? 0 : 100 * seen.pid() + 10L * seen.descriptor() + seen.token();
    }
  }

  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "The owner took the half back")
  @Outcome(
      id = "123, 7",
      expect = ACCEPTABLE,
      desc = "The sender copied it, and the owner saw that")
  @State
  public static class CopyingCooperatively {
    private static final long PID = 5;

    private final long inbox = INBOXES.next(InboxLayout.DOORBELLS + InboxLayout.LINE);
    private final long target = inbox + InboxLayout.DOORBELLS;
    private final CooperativeCopy copy = CooperativeCopy.of(inbox);

    @Actor
    public void sender(JJ_Result result) {
      if (copy.take(PID)) {
        result.r1 = 100 * copy.from() + 10 * copy.to() + copy.bytes();
        NativeMemory.putLong(target, 7);
        copy.finish(true);
      }
    }

    @Actor
    public void owner(JJ_Result result) {
      copy.ask(PID, 1, 2, 3);
      if (!copy.withdraw(PID)) {
        while (copy.state() == CooperativeCopy.TAKEN) {
          Thread.onSpinWait();
        }
        result.r2 = NativeMemory.getLong(target);
      }
    }
  }
}

package dev.rankwire.runtime.messaging;

import static dev.rankwire.runtime.messaging.Mail.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.error.ErrorClass;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.testing.ThreadJob;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messaging's protocols, which each transport's subclass runs. */
public abstract class MessagingContract {
  private static final int LONG = 700_001;

  protected abstract ThreadJob job(int ranks);

  private void run(ThreadJob job, ThreadJob.Body<Mail> body) {
    job.run(rank -> body.run(new Mail(rank)));
  }

  @Test
  void messagesOfEveryLengthArriveWhetherOrNotTheirReceiveIsPosted() {
    int[] lengths = {0, 1, 31, 32, 33, 4096, 16_384, 16_385, 131_072, 131_073, LONG};
    run(
        job(2),
        mail -> {
          int other = 1 - mail.me();
          for (int length : lengths) {
            byte[] early = new byte[length];
            ByteBuffer direct = ByteBuffer.allocateDirect(length).put(bytes(length + 1, length));
            Receive posted = mail.post(early, other, 1);
            Send unexpected = mail.start(direct, other, 2);
            mail.send(bytes(length, length), other, 1);
            assertThat(mail.await(posted).bytes()).isEqualTo(length);
            assertThat(early).isEqualTo(bytes(length, length));
            ByteBuffer late = mail.receive(ByteBuffer.allocateDirect(length), other, 2);
            assertThat(late).isEqualTo(ByteBuffer.wrap(bytes(length + 1, length)));
            mail.finish(posted);
            mail.finish(unexpected);
          }
        });
  }

  @Test
  void aLongMessageCrossesBetweenNativeMemoryAndAnArray() {
    run(
        job(2),
        mail -> {
          if (mail.me() == 0) {
            mail.send(ByteBuffer.allocateDirect(LONG).put(bytes(1, LONG)), 1, 0);
            assertThat(mail.receive(ByteBuffer.allocateDirect(LONG), 1, 0))
                .isEqualTo(ByteBuffer.wrap(bytes(1, LONG)));
          } else {
            byte[] array = mail.receive(new byte[LONG], 0, 0);
            assertThat(array).isEqualTo(bytes(1, LONG));
            mail.send(array, 0, 0);
          }
        });
  }

  @Test
  void longMessagesOfAnyKindCrossBothWaysAmongShortOnes() {
    int[] lengths = {3 * 1024 * 1024 + 5, 7, LONG, 100, 140_001, 2 * 1024 * 1024};
    run(
        job(2),
        mail -> {
          List<ByteBuffer> targets = new ArrayList<>();
          List<Operation> all = new ArrayList<>();
          for (int i = 0; i < lengths.length; i++) {
            targets.add(allocate(lengths[i], i % 4 == 0));
            all.add(mail.post(targets.getLast(), 1 - mail.me(), 0));
            ByteBuffer source = allocate(lengths[i], i < 3).put(bytes(i, lengths[i]));
            all.add(mail.start(source, 1 - mail.me(), 0));
          }
          all.forEach(mail::finish);
          for (int i = 0; i < lengths.length; i++) {
            assertThat(targets.get(i).mismatch(ByteBuffer.wrap(bytes(i, lengths[i]))))
                .isEqualTo(-1);
          }
        });
  }

  private static ByteBuffer allocate(int bytes, boolean direct) {
    return direct ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes);
  }

  @Test
  void shortAndLongMessagesDoNotOvertakeEachOther() {
    run(
        job(2),
        mail -> {
          List<Send> sends = new ArrayList<>();
          for (int i = 0; i < 30; i++) {
            int length = i % 3 == 0 ? 200_000 : i;
            if (mail.me() == 0) {
              sends.add(mail.start(bytes(i, length), 1, 5));
            } else {
              assertThat(mail.receive(new byte[length], 0, Messenger.ANY))
                  .isEqualTo(bytes(i, length));
            }
          }
          sends.forEach(mail::finish);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {100, LONG})
  void aMessageThatIsTooLongFillsTheBufferAndNoMore(int length) {
    run(
        job(2),
        mail -> {
          for (int room : new int[] {0, length / 2}) {
            if (mail.me() == 0) {
              mail.send(bytes(3, length), 1, 0);
              continue;
            }
            byte[] buffer = new byte[length];
            Receive receive =
                mail.await(mail.post(MemorySegment.ofArray(buffer).asSlice(0, room), 0, 0));
            assertThat(receive.failure().errorClass()).isEqualTo(ErrorClass.TRUNCATE);
            assertThat(buffer)
                .isEqualTo(Arrays.copyOf(Arrays.copyOf(bytes(3, length), room), length));
          }
        });
  }

  @Test
  void fastSendersCannotFillASlowReceiverAndNeverDeadlock() {
    int messages = 300;
    run(
        job(3).with("UNEXPECTED_LIMIT", "96KiB"),
        mail -> {
          if (mail.me() > 0) {
            List<Send> sends = new ArrayList<>();
            for (int i = 0; i < messages; i++) {
              sends.add(mail.start(bytes(i, 1000), 0, i));
            }
            mail.signal(0);
            sends.forEach(mail::finish);
            assertThat(mail.rank().registry().count(Counter.SENDS_OUT_OF_CREDIT)).isPositive();
            return;
          }
          // Each signal comes after all of its sender's messages.
          mail.awaitSignal(1);
          mail.awaitSignal(2);
          assertThat(mail.rank().registry().count(Counter.UNEXPECTED_BYTES))
              .isBetween(1L, 64L * 1024);
          for (int i = messages - 1; i >= 0; i--) {
            assertThat(mail.receive(new byte[1000], 1, i)).isEqualTo(bytes(i, 1000));
            assertThat(mail.receive(new byte[1000], 2, i)).isEqualTo(bytes(i, 1000));
          }
          assertThat(mail.rank().registry().count(Counter.UNEXPECTED_BYTES)).isZero();
        });
  }

  @Test
  void creditComesBackAsMessagesAreReceived() {
    run(
        job(2).with("UNEXPECTED_LIMIT", "16KiB"),
        mail -> {
          for (int i = 0; i < 100; i++) {
            Send send = mail.start(new byte[1000], 1 - mail.me(), 0);
            mail.receive(new byte[1000], 1 - mail.me(), 0);
            mail.finish(send);
          }
          assertThat(mail.rank().registry().count(Counter.EAGER_SENDS)).isEqualTo(100);
        });
  }

  @Test
  void aSynchronousSendWaitsForItsReceive() {
    run(
        job(2),
        mail -> {
          if (mail.me() == 0) {
            Send send =
                mail.rank()
                    .messenger()
                    .sendSynchronously(Region.of(new int[] {42}), mail.rank().world(), 1, 0);
            mail.signal(1);
            mail.awaitSignal(1);
            assertThat(send.isDone()).isFalse();
            mail.signal(1);
            mail.finish(send);
          } else {
            mail.awaitSignal(0);
            mail.signal(0);
            mail.awaitSignal(0);
            assertThat(mail.receive(new int[1], 0, 0)).containsExactly(42);
          }
        });
  }

  @Test
  void aCancelledSendIsNeverReceived() {
    run(
        job(2),
        mail -> {
          if (mail.me() == 0) {
            mail.signal(1);
            Send send = mail.start(new byte[LONG], 1, 0);
            mail.rank().messenger().cancel(send);
            assertThat(mail.await(send).isCancelled()).isTrue();
            mail.signal(1);
            mail.send(new int[] {7}, 1, 0);
          } else {
            mail.awaitSignal(0);
            mail.awaitSignal(0);
            assertThat(mail.receive(new int[1], 0, 0)).containsExactly(7);
          }
        });
  }

  @Test
  void aReleasedSendStillArrivesWhileItsSenderFinalizes() {
    run(
        job(2),
        mail -> {
          if (mail.me() == 0) {
            mail.start(bytes(9, LONG), 1, 0).release();
          } else {
            assertThat(mail.receive(new byte[LONG], 0, 0)).isEqualTo(bytes(9, LONG));
          }
        });
  }

  @Test
  void theProgressThreadMovesAMessageWhileItsSenderComputes() {
    CountDownLatch received = new CountDownLatch(1);
    run(
        job(2).with("PROGRESS_THREAD", "true"),
        mail -> {
          mail.rank().progress().enter();
          if (mail.me() == 0) {
            mail.start(bytes(2, LONG), 1, 0).release();
            mail.rank().progress().exit();
            assertThat(received.await(90, TimeUnit.SECONDS)).isTrue();
          } else {
            assertThat(mail.receive(new byte[LONG], 0, 0)).isEqualTo(bytes(2, LONG));
            mail.rank().progress().exit();
            received.countDown();
          }
        });
  }

  @Test
  void aDeadPeerFailsWhatWaitsForItNamingBothRanks() {
    run(
        job(3),
        mail -> {
          if (mail.me() == 1) {
            mail.awaitSignal(0);
            throw new ThreadJob.Vanish();
          } else if (mail.me() == 2) {
            mail.awaitSignal(0);
            return;
          }
          Receive receive = mail.post(new byte[1], 1, 0);
          Send send = mail.start(new byte[LONG], 1, 0);
          mail.signal(1);
          for (Operation operation : List.of(receive, send)) {
            assertThat(mail.await(operation).failure().errorClass())
                .isEqualTo(ErrorClass.PROC_FAILED);
            assertThat(operation.failure()).hasMessageStartingWith("rank 0 cannot reach rank 1");
          }
          assertThat(mail.start(new byte[1], 1, 0).failure()).isNotNull();
          assertThat(mail.post(new byte[1], 1, 0).failure()).isNotNull();
          mail.signal(2);
        });
  }
}

package dev.rankwire.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.NativeMemory;
import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.testing.ThreadBootstrap;
import dev.rankwire.runtime.testing.ThreadJob;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What every transport promises. Each has a subclass. */
public abstract class TransportContract {
  protected abstract Transport open(TransportContext context);

  /** A job of so many ranks in one pod, with any settings that the transport needs. */
  protected ThreadJob job(int ranks) {
    return ThreadJob.of(ranks);
  }

  /** How many frames the long tests send. */
  protected int manyFrames() {
    return 3000;
  }

  protected record Frame(int peer, long word0, long word1, long word2, List<Byte> ends, int hash) {
    static Frame of(int peer, long word0, long word1, long word2, byte[] payload) {
      List<Byte> ends =
          payload.length == 0 ? List.of() : List.of(payload[0], payload[payload.length - 1]);
      return new Frame(peer, word0, word1, word2, ends, Arrays.hashCode(payload));
    }
  }

  /** One rank's transport, and all that it has delivered. */
  protected final class End implements FrameSink {
    public final List<Frame> frames = new ArrayList<>();
    public final List<String> failures = new ArrayList<>();
    public final int rank;
    public final Transport transport;

    public End(ThreadJob job, ThreadBootstrap bootstrap) {
      rank = bootstrap.rank();
      transport =
          open(
              new TransportContext(
                  bootstrap, job.newRegistry(), JobSecretExchange.run(bootstrap), this));
      bootstrap.fence();
      transport.verify();
    }

    @Override
    public void onFrame(int peer, long word0, long word1, long word2, long payload, int length) {
      frames.add(Frame.of(peer, word0, word1, word2, NativeMemory.toBytes(payload, length)));
    }

    @Override
    public void onPeerFailed(int peer, String cause) {
      failures.add(peer + " after " + frames.size() + " frames");
    }

    public void until(BooleanSupplier condition) {
      while (!condition.getAsBoolean()) {
        if (!transport.poll()) {
          transport.await(100_000);
        }
      }
    }

    /** Sends the frame that {@link #frame} describes. */
    public void send(int peer, int number, int length) {
      Link link = transport.link(peer);
      Region payload = region(number, length);
      until(() -> link.trySend(number, ~number, Long.MIN_VALUE + number, payload, 0, length));
    }
  }

  protected static Frame frame(int from, int number, int length) {
    return Frame.of(from, number, ~number, Long.MIN_VALUE + number, payload(number, length));
  }

  /** Every other payload is native, because transports may treat those differently. */
  private static Region region(int number, int length) {
    byte[] bytes = payload(number, length);
    return Region.of(number % 2 == 0 ? bytes : ByteBuffer.allocateDirect(length).put(bytes));
  }

  private static byte[] payload(int number, int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(number).nextBytes(bytes);
    return bytes;
  }

  /** Runs the body on each rank. A rank polls on until all are done, and then closes. */
  protected void run(int ranks, ThreadJob.Body<End> body) {
    ThreadJob job = job(ranks);
    AtomicInteger running = new AtomicInteger(ranks);
    job.launch(
        bootstrap -> {
          End end = new End(job, bootstrap);
          body.run(end);
          running.decrementAndGet();
          end.until(() -> running.get() == 0);
          end.transport.close();
        });
  }

  @Test
  void framesOfEverySizeArriveWholeAndInOrder() {
    run(
        2,
        end -> {
          int max = end.transport.link(1 - end.rank).maxPayload();
          assertThat(max).isGreaterThanOrEqualTo(1024);
          SplittableRandom random = new SplittableRandom(1);
          List<Frame> expected = new ArrayList<>();
          for (int number = 0; number < manyFrames(); number++) {
            int length = number < 130 ? number : random.nextInt(max >> random.nextInt(10));
            length = number % 97 == 96 ? max : length;
            end.send(1 - end.rank, number, length);
            expected.add(frame(1 - end.rank, number, length));
          }
          end.until(() -> end.frames.size() >= expected.size());
          assertThat(end.frames).isEqualTo(expected);
        });
  }

  @Test
  void allRanksMayConnectToEachOtherAtOnce() {
    int ranks = 5;
    int each = manyFrames() / 10;
    run(
        ranks,
        end -> {
          for (int peer = 0; peer < ranks; peer++) {
            if (peer != end.rank) {
              end.transport.link(peer);
            }
          }
          for (int number = 0; number < each; number++) {
            for (int step = 1; step < ranks; step++) {
              end.send((end.rank + step) % ranks, number, number * 7 % 1000);
            }
          }
          end.until(() -> end.frames.size() >= each * (ranks - 1));
          int[] next = new int[ranks];
          for (Frame frame : end.frames) {
            int number = next[frame.peer()]++;
            assertThat(frame).isEqualTo(frame(frame.peer(), number, number * 7 % 1000));
          }
          assertThat(end.failures).isEmpty();
        });
  }

  @Test
  void aRankReceivesFromAPeerThatItNeverAskedFor() {
    run(
        2,
        end -> {
          if (end.rank == 1) {
            end.send(0, 7, 100);
          } else {
            end.until(() -> !end.frames.isEmpty());
            assertThat(end.frames).containsExactly(frame(1, 7, 100));
          }
        });
  }

  @Test
  void aLinkRefusesFramesWhileItsPeerDoesNotPollAndLosesNone() {
    CountDownLatch full = new CountDownLatch(1);
    AtomicInteger accepted = new AtomicInteger();
    run(
        2,
        end -> {
          Link link = end.transport.link(1 - end.rank);
          int length = link.maxPayload();
          if (end.rank == 1) {
            end.until(() -> !end.frames.isEmpty());
            end.send(0, 0, 0);
            end.until(link::isFlushed);
            full.await();
            end.until(() -> end.frames.size() >= accepted.get());
            for (int number = 0; number < accepted.get(); number++) {
              assertThat(end.frames.get(number)).isEqualTo(frame(0, number, length));
            }
            return;
          }
          end.send(1, 0, length);
          end.until(() -> !end.frames.isEmpty());
          int number = 1;
          while (link.trySend(
              number, ~number, Long.MIN_VALUE + number, region(number, length), 0, length)) {
            assertThat((long) ++number * length).isLessThan(256L << 20);
          }
          accepted.set(number);
          full.countDown();
        });
  }

  @Test
  void aFlushedFrameArrivesThoughItsSenderStopsPolling() {
    CountDownLatch received = new CountDownLatch(1);
    run(
        2,
        end -> {
          if (end.rank == 0) {
            end.send(1, 1, 1000);
            end.until(end.transport.link(1)::isFlushed);
            assertThat(received.await(90, TimeUnit.SECONDS)).isTrue();
          } else {
            end.until(() -> !end.frames.isEmpty());
            received.countDown();
          }
        });
  }

  @Test
  void aFrameEndsALongWait() {
    run(
        2,
        end -> {
          end.send(1 - end.rank, 0, 0);
          end.until(() -> end.frames.size() >= 1);
          end.until(end.transport.link(1 - end.rank)::isFlushed);
          if (end.rank == 0) {
            // Gives the other time to fall asleep. The test holds whether or not it has.
            Thread.sleep(200);
            end.send(1, 1, 8);
          }
          while (end.rank == 1 && end.frames.size() < 2) {
            if (!end.transport.poll()) {
              end.transport.await(TimeUnit.HOURS.toNanos(1));
            }
          }
          assertThat(end.frames).hasSize(1 + end.rank);
        });
  }

  @Test
  void aPeerThatEndsIsReportedOnceAfterItsLastFrameAndOthersGoOn() {
    ThreadJob job = job(3);
    CountDownLatch heard = new CountDownLatch(1);
    CountDownLatch survivorsDone = new CountDownLatch(1);
    job.launch(
        bootstrap -> {
          End end = new End(job, bootstrap);
          if (end.rank == 0) {
            end.transport.link(1);
            end.until(() -> end.frames.size() == 1);
            heard.countDown();
            end.until(() -> !end.failures.isEmpty());
            end.send(2, 5, 5);
            end.until(() -> end.frames.size() == 2);
            assertThat(end.failures).containsExactly("1 after 1 frames");
            assertThat(end.frames).containsExactly(frame(1, 4, 4), frame(2, 6, 6));
            survivorsDone.countDown();
          } else if (end.rank == 1) {
            end.send(0, 4, 4);
            end.until(() -> heard.getCount() == 0);
          } else {
            end.until(() -> end.frames.size() == 1);
            end.send(0, 6, 6);
            end.until(() -> survivorsDone.getCount() == 0);
          }
          end.transport.close();
        });
  }
}

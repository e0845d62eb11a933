package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.Region;
import dev.rankwire.runtime.messaging.Operation;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.testing.ThreadJob.Body;
import dev.rankwire.runtime.transport.verbs.model.ModelAllocation;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a program's calls ask of a device. Each test prints its figure for the manual. */
abstract class VerbsCountsContract {
  /** Two ranks that use verbs alone, with two rails. */
  abstract ThreadJob job();

  /** The count of a rank, as the device has seen it if it can tell. */
  long count(Intracomm world, Counter counter) {
    return world.state().rank().registry().count(counter);
  }

  @Test
  void aBurstOfShortSendsSharesDoorbells() {
    // So long a delay makes every pause short, however slow the machine is.
    ApiJob.run(
        job().with("VERBS_DOORBELL_DELAY", "60000000"),
        MPI.THREAD_SINGLE,
        world -> {
          int[] value = {0};
          if (world.getRank() == 0) {
            world.send(value, 1, MPI.INT, 1, 1);
            world.recv(value, 1, MPI.INT, 1, 1);
            long before = count(world, Counter.VERBS_DOORBELLS);
            Request[] sends = new Request[32];
            for (int i = 0; i < sends.length; i++) {
              sends[i] = world.iSend(new int[] {i}, 1, MPI.INT, 1, 0);
            }
            Request.waitAll(sends);
            assertThat(
                    report(
                        "doorbells for 32 sends", count(world, Counter.VERBS_DOORBELLS) - before))
                .isBetween(1L, 4L);
          } else {
            world.recv(value, 1, MPI.INT, 0, 1);
            world.send(value, 1, MPI.INT, 0, 1);
            for (int i = 0; i < 32; i++) {
              world.recv(value, 1, MPI.INT, 0, 0);
              assertThat(value).containsExactly(i);
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void receivesGoBackSixteenAtATime(String sharedQueue) {
    ApiJob.run(
        job().with("VERBS_SHARED_RECEIVES", sharedQueue),
        MPI.THREAD_SINGLE,
        world -> {
          byte[] tooLongForTheRing = new byte[2000];
          int other = 1 - world.getRank();
          world.barrier();
          long before = count(world, Counter.VERBS_RECEIVE_POSTS);
          for (int i = 0; i < 160; i++) {
            world.sendRecvReplace(tooLongForTheRing, 2000, MPI.BYTE, other, 0, other, 0);
          }
          assertThat(
                  report(
                      "receive posts for 160 messages",
                      count(world, Counter.VERBS_RECEIVE_POSTS) - before))
              .isBetween(9L, 11L);
        });
  }

  /** Each rank does what one of 256 would: it sends and receives 255 blocks of two buffers. */
  @Test
  void aRepeatedExchangeOfAllBlocksRegistersNothing() {
    int block = 16 * 1024 + 64;
    run(
        world -> {
          ByteBuffer out = MPI.newByteBuffer(256 * block);
          ByteBuffer in = MPI.newByteBuffer(256 * block);
          Region source = new Region();
          Region target = new Region();
          long[] registered = new long[2];
          for (int round = 0; round < 2; round++) {
            long before = count(world, Counter.VERBS_REGISTRATIONS);
            for (int peer = 1; peer < 256; peer++) {
              out.putInt(peer * block, round + peer);
              long start = (long) peer * block;
              exchange(
                  world.state().rank(),
                  source.wrap(out).slice(start, block),
                  target.wrap(in).slice(start, block));
              assertThat(in.getInt(peer * block)).isEqualTo(round + peer);
            }
            registered[round] =
                report(
                    "registrations in round " + round,
                    count(world, Counter.VERBS_REGISTRATIONS) - before);
          }
          assertThat(registered).containsExactly(4, 0);
        });
  }

  @Test
  void anAllToAllAndNewSlicesOfItsBuffersReuseTheRegistrations() {
    int block = 32 << 10;
    run(
        world -> {
          ByteBuffer out = MPI.newByteBuffer(8 * block);
          ByteBuffer in = MPI.newByteBuffer(8 * block);
          for (int at = 0; at < 6; at++) {
            out.put((at + 1 - world.getRank()) * block, (byte) (at + 1));
            world.allToAll(
                MPI.slice(out, at * block),
                block,
                MPI.BYTE,
                MPI.slice(in, at * block),
                block,
                MPI.BYTE);
            assertThat(in.get((at + 1 - world.getRank()) * block)).isEqualTo((byte) (at + 1));
          }
          assertThat(count(world, Counter.VERBS_REGISTRATIONS)).isEqualTo(4);
        });
  }

  @Test
  void aShortPutIsOneWorkRequestAndAFlushOneMore() {
    int puts = 100;
    run(
        world -> {
          Win win = new Win(MPI.newLongBuffer(puts), puts, 1, MPI.INFO_NULL, world);
          if (world.getRank() == 0) {
            win.lock(MPI.LOCK_SHARED, 1, MPI.MODE_NOCHECK);
            long before = count(world, Counter.VERBS_WORK_REQUESTS);
            for (int i = 0; i < puts; i++) {
              win.put(new long[] {i}, 1, MPI.LONG, 1, i, 1, MPI.LONG);
              win.flushLocal(1);
            }
            win.flush(1);
            long requests =
                report(
                    "work requests for 100 puts and a flush",
                    count(world, Counter.VERBS_WORK_REQUESTS) - before);
            long[] back = new long[puts];
            win.get(back, puts, MPI.LONG, 1, 0, puts, MPI.LONG);
            win.unlock(1);
            assertThat(back).isEqualTo(LongStream.range(0, puts).toArray());
            // The other rank's frames may be answered meanwhile, with credit and with a ring.
            assertThat(requests).isBetween(puts + 1L, puts + 3L);
          }
          win.free();
        });
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aLongMessageAllocatesNothing(boolean firstIsNative, boolean secondIsNative) {
    int bytes = 128 << 10;
    run(
        world -> {
          boolean direct = world.getRank() == 0 ? firstIsNative : secondIsNative;
          Region[] buffers =
              IntStream.range(0, 2)
                  .mapToObj(_ -> Region.of(direct ? MPI.newByteBuffer(bytes) : new byte[bytes]))
                  .toArray(Region[]::new);
          // Classes load and pools fill in the first batches, so the best one counts.
          long least = Long.MAX_VALUE;
          for (int batch = 0; batch < 12; batch++) {
            long before = ModelAllocation.bytesOutsideTheModel();
            exchange(world.state().rank(), buffers[0], buffers[1]);
            exchange(world.state().rank(), buffers[0], buffers[1]);
            least = Math.min(least, ModelAllocation.bytesOutsideTheModel() - before);
          }
          assertThat(
                  report(
                      "bytes allocated for a message, native "
                          + firstIsNative
                          + " and "
                          + secondIsNative,
                      least / 2))
              .isZero();
        });
  }

  /** Below the API, which makes a request or a status for each call. */
  private static void exchange(Rank rank, Region source, Region target) {
    int other = 1 - rank.world().rank();
    Operation receive = rank.messenger().receive(target, rank.world(), other, 0);
    finish(rank, rank.messenger().send(source, rank.world(), other, 0));
    finish(rank, receive);
  }

  private static void finish(Rank rank, Operation operation) {
    rank.progress().await(operation);
    if (operation.failure() != null) {
      throw operation.failure();
    }
    operation.release();
  }

  private static long report(String what, long count) {
    System.out.println("COUNT " + what + ": " + count);
    return count;
  }

  private void run(Body<Intracomm> body) {
    ApiJob.run(job(), MPI.THREAD_SINGLE, body);
  }
}

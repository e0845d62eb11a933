package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.memory.BlockAllocator;
import dev.rankwire.runtime.rank.Rank;
import dev.rankwire.runtime.registry.Counter;
import dev.rankwire.runtime.testing.ThreadJob;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the runtime allocates it frees with no collection, and what it keeps fits a rank's share.
 */
class MemoryUseTest {
  private static final long SHARE = 64 << 20;

  private static ThreadJob small(ThreadJob job) {
    return job.with("MEMORY_BYTES", Long.toString(SHARE));
  }

  private static BlockAllocator blocksOf(Comm comm) {
    return comm.state().messenger.blocks();
  }

  @Test
  void aCollectiveHoldsScratchOnlyWhileItRunsWhateverItsEnd() {
    ApiJob.run(
        small(ThreadJob.of(2)),
        MPI.THREAD_SINGLE,
        world -> {
          int half = 500_000;
          long[] values = new long[2 * half];
          Arrays.setAll(values, i -> 2L * i + world.getRank());
          Intracomm copy = world.dup();
          copy.allToAll(values, half, MPI.LONG);
          long[] swapped = new long[values.length];
          Arrays.setAll(swapped, i -> 2L * (world.getRank() * half + i % half) + i / half);
          assertThat(Arrays.mismatch(values, swapped)).isEqualTo(-1);
          copy.exScan(values, values.length, MPI.LONG, MPI.SUM);
          ApiJob.assertFails(
              world.getRank() == 0 ? MPI.ERR_TRUNCATE : MPI.ERR_NOT_SAME,
              () -> copy.allToAll(values, 100_000 + world.getRank(), MPI.LONG));
          world.barrier();
          if (world.getRank() == 0) {
            Request alone = copy.iAllToAll(values, half, MPI.LONG);
            assertThat(blocksOf(world).usedBytes()).isBetween(100_000L, SHARE / 32);
            copy.revoke();
            ApiJob.assertFails(MPI.ERR_REVOKED, alone::waitFor);
            assertThat(blocksOf(world).usedBytes()).isLessThan(1000);
          }
          world.barrier();
          assertThat(blocksOf(world).heldBytes()).isLessThan(SHARE / 32 + 1000);
        });
  }

  @Test
  void aFreedWindowGivesBackItsBuffers() {
    ApiJob.run(
        ThreadJob.spread(2),
        MPI.THREAD_SINGLE,
        world -> {
          int[] part = new int[50_000];
          Win win = new Win(part, part.length, 1, MPI.INFO_NULL, world);
          win.fence(0);
          int count = part.length;
          // Unlike a long put, this travels in batches, which have buffers.
          win.accumulate(
              new int[count], count, MPI.INT, 1 - world.getRank(), 0, count, MPI.INT, MPI.SUM);
          win.fence(0);
          assertThat(blocksOf(world).usedBytes()).isGreaterThan(50_000);
          win.free();
          assertThat(blocksOf(world).usedBytes()).isLessThan(1000);
        });
  }

  /** Only the receiver is short of memory, as when pods differ. */
  @Test
  void unexpectedMessagesFitTheReceiversShare() {
    ThreadJob job = ThreadJob.of(2);
    ThreadJob receiver = small(ThreadJob.of(2));
    job.launch(
        bootstrap -> {
          var registry = (bootstrap.rank() == 0 ? receiver : job).newRegistry();
          RankState state =
              RankState.open(
                  new Rank(bootstrap, registry, false),
                  MPI.THREAD_SINGLE,
                  new Intracomm(),
                  new Intracomm());
          Intracomm world = state.world;
          world.barrier();
          byte[] data = new byte[1 << 14];
          for (int bytes = 2049; bytes < data.length; bytes = 2 * bytes - 1) {
            Request[] sends = new Request[world.getRank() * (8 << 20) / bytes];
            int length = bytes;
            Arrays.setAll(sends, _ -> world.iSend(data, length, MPI.BYTE, 0, 0));
            world.barrier();
            if (world.getRank() == 0) {
              assertThat(registry.count(Counter.UNEXPECTED_BYTES))
                  .isBetween(SHARE / 64, SHARE / 32);
              assertThat(blocksOf(world).heldBytes()).isLessThan(SHARE / 16 + SHARE / 32);
              for (int i = 0; i < (8 << 20) / bytes; i++) {
                world.recv(data, bytes, MPI.BYTE, 1, 0);
              }
            }
            Request.waitAll(sends);
            world.barrier();
          }
          state.finish();
          assertThat(state.messenger.blocks().heldBytes()).isZero();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"agree", "pending", "shrink", "revoke"})
  void aFreedCommunicatorIsForgotten(String use) {
    ApiJob.run(
        ThreadJob.inPods(0, 0, 1).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          int rounds = use.equals("revoke") ? 400 : 20;
          for (int round = 0; round < rounds; round++) {
            Intracomm copy = world.dup();
            Request request = use.equals("pending") ? copy.iAgree(new int[] {1}) : null;
            switch (use) {
              case "agree" -> assertThat(copy.agree(3)).isEqualTo(3);
              case "shrink", "revoke" -> copy.revoke();
              default -> {}
            }
            if (use.equals("shrink")) {
              copy.shrink().free();
            }
            copy.free();
            if (request != null) {
              request.waitFor();
            }
          }
          awaitRemembering(world, use.equals("revoke") ? 256 : 0);
        });
  }

  @Test
  void aMemberThatDiesWithoutFreeingKeepsNobodyRemembering() {
    ApiJob.run(
        ThreadJob.of(4).surviving(),
        MPI.THREAD_SINGLE,
        world -> {
          Intracomm copy = world.dup();
          assertThat(copy.agree(1)).isEqualTo(1);
          if (world.getRank() == 0) {
            throw new ThreadJob.Vanish();
          }
          copy.free();
          awaitRemembering(world, 0);
        });
  }

  private static void awaitRemembering(Intracomm world, int most) {
    RankState state = world.state();
    world.run(
        () -> {
          for (int idle = 0; state.recovery.retainedEntries() > most; ) {
            idle = state.progress.step(idle);
          }
        });
  }
}

package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.runtime.collective.RandomCollectives;
import dev.rankwire.runtime.testing.ThreadJob;
import dev.rankwire.runtime.transport.verbs.BrokenCardRun;
import dev.rankwire.runtime.transport.verbs.model.ModelCounter;
import dev.rankwire.runtime.transport.verbs.model.ModelFabric;
import dev.rankwire.runtime.transport.verbs.model.Profile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whole jobs on the model of a device. A seed chooses the card, the rails, the ranks and their
 * pods, the settings, the faults and the work. To repeat one: {@code -Drankwire.seed=N}.
 */
class ModelRunsTest {
  private static final int QUICK_RUNS = 32;
  private static final int ALL_RUNS = 1000;

  /** One run in so many has 256 ranks, and as many have 64. */
  private static final int LARGE_EVERY = 200;

  private record Message(int from, int to, int bytes, boolean directSource, boolean directTarget) {
    byte[] content(int number) {
      byte[] content = new byte[bytes];
      new SplittableRandom(number).nextBytes(content);
      return content;
    }
  }

  static LongStream quickSeeds() {
    Long chosen = Long.getLong("rankwire.seed");
    return chosen == null ? LongStream.range(0, QUICK_RUNS) : LongStream.of(chosen);
  }

  static LongStream allSeeds() {
    return LongStream.range(0, ALL_RUNS);
  }

  @ParameterizedTest
  @MethodSource("quickSeeds")
  void aFewSeeds(long seed) {
    run(seed);
  }

  @Tag("verbs-model")
  @ParameterizedTest
  @MethodSource("allSeeds")
  void aThousandSeeds(long seed) {
    run(seed);
  }

  private static void run(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Profile profile = List.of(Profile.values()).get((int) (seed % 3));
    int rails = random.nextBoolean() ? random.nextInt(1, 3) : random.nextInt(1, 9);
    int work = (int) (seed % 4);
    try (ModelFabric fabric = new ModelFabric(profile, random.nextInt(2, 4), rails, seed)) {
      if (work == 0) {
        BrokenCardRun.run(fabric, random);
        return;
      }
      if (random.nextBoolean()) {
        fabric.withTransientFaults();
      }
      int[] pods = anyPods(ranksFor(seed, work, random), random);
      if (pods.length <= 8 && random.nextInt(4) == 0) {
        fabric.withLockLimit((16 + 4L * rails) << 20);
      }
      ThreadJob job = fabric.attach(anySettings(ThreadJob.inPods(pods), profile, random));
      switch (work) {
        case 1 -> job.run(RandomCollectives.draw(pods, 6, random));
        case 2 -> ApiJob.run(job, MPI.THREAD_SINGLE, anyMessages(pods.length, random));
        default -> {
          IntWindow.Kind kind = List.of(IntWindow.Kind.values()).get(random.nextInt(4));
          int first = random.nextInt(4);
          ApiJob.run(
              job, MPI.THREAD_SINGLE, world -> new WindowModel(world, kind, seed).run(first, 2));
        }
      }
      assertThat(fabric.total(ModelCounter.WORK_REQUESTS)).isPositive();
      assertThat(fabric.total(ModelCounter.PINNED_BYTES)).as("pinned after Finalize").isZero();
    }
  }

  private static int ranksFor(long seed, int work, Random random) {
    return switch ((int) (seed % LARGE_EVERY)) {
      case 21, 22 -> 64;
      case 101, 102 -> 256;
      default -> random.nextInt(2, work == 3 ? 5 : random.nextInt(8) == 0 ? 25 : 9);
    };
  }

  /** At least two, of equal sizes but for the last. */
  private static int[] anyPods(int ranks, Random random) {
    int size = random.nextBoolean() ? 1 : random.nextInt(1, Math.min(ranks, 9));
    return IntStream.range(0, ranks).map(rank -> rank / size).toArray();
  }

  private static ThreadJob anySettings(ThreadJob job, Profile profile, Random random) {
    job.with("TRANSPORTS", random.nextInt(4) == 0 ? "verbs" : "shm,verbs");
    return switch (random.nextInt(10)) {
      case 0, 1 ->
          profile.hasDatagrams() ? job.with("VERBS_CONNECTED_PEERS", "" + random.nextInt(3)) : job;
      case 2 -> job.with("VERBS_MTU", "1024").with("VERBS_READS", "1");
      case 3 -> job.with("VERBS_INLINE_LIMIT", "0");
      case 4 -> job.with("VERBS_CACHE_LIMIT", "256KiB");
      default -> job;
    };
  }

  /** Bursts of short messages among long ones. All have one tag, so their order is checked too. */
  private static ThreadJob.Body<Intracomm> anyMessages(int ranks, Random random) {
    List<Message> messages = new ArrayList<>();
    for (int burst = 0; burst < 12 + ranks; burst++) {
      int from = random.nextInt(ranks);
      int to = random.nextBoolean() && from != 0 ? 0 : (from + random.nextInt(1, ranks)) % ranks;
      for (int left = random.nextInt(4) == 0 ? 60 : 3; left > 0; left--) {
        int most = left > 2 ? 1 << random.nextInt(11) : 1 << random.nextInt(ranks < 64 ? 21 : 17);
        messages.add(
            new Message(
                from, to, random.nextInt(most), random.nextBoolean(), random.nextBoolean()));
      }
    }
    return world -> {
      List<Request> requests = new ArrayList<>();
      List<Runnable> checks = new ArrayList<>();
      for (int i = 0; i < messages.size(); i++) {
        Message message = messages.get(i);
        int number = i;
        if (message.from == world.getRank()) {
          ByteBuffer source = buffer(message.bytes, message.directSource);
          source.put(0, message.content(number));
          requests.add(world.iSend(source, message.bytes, MPI.BYTE, message.to, 0));
        } else if (message.to == world.getRank()) {
          ByteBuffer target = buffer(message.bytes, message.directTarget);
          Request request = world.iRecv(target, message.bytes, MPI.BYTE, message.from, 0);
          checks.add(
              () -> {
                request.waitFor();
                assertThat(target.mismatch(ByteBuffer.wrap(message.content(number))))
                    .as("the first wrong byte of " + message)
                    .isEqualTo(-1);
              });
        }
      }
      checks.forEach(Runnable::run);
      Request.waitAll(requests.toArray(Request[]::new));
    };
  }

  private static ByteBuffer buffer(int bytes, boolean direct) {
    return direct ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes);
  }
}

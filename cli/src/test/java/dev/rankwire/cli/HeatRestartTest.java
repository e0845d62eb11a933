package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The heat example with checkpoints, stopped and started as real processes. It compares its own
 * result, bit for bit, with a serial run that nothing disturbs.
 */
class HeatRestartTest {
  private static final int RANKS = 2;
  private static final int KILLS = 5;
  private static final int ENDLESS = Integer.MAX_VALUE;
  private static final String SAME_BITS = "matches the serial run";

  @RegisterExtension final Workspace work = new Workspace();

  private static List<String> heat(int steps, int every) {
    String classes = Workspace.CHECKOUT.resolve("examples/target/classes").toString();
    return Workspace.join(
        List.of("java", "-XX:TieredStopAtLevel=1", "-cp", classes, "dev.rankwire.examples.Heat"),
        List.of("64", Integer.toString(steps), "saved", Integer.toString(every)));
  }

  /** It never throws, although the job renames and removes folders meanwhile. */
  private static Stream<String> names(Path folder, String prefix) {
    String[] names = folder.toFile().list();
    return Stream.of(names == null ? new String[0] : names).filter(name -> name.startsWith(prefix));
  }

  private int newest() {
    return names(work.file("saved"), "checkpoint-")
        .mapToInt(name -> Integer.parseInt(name.substring("checkpoint-".length())))
        .max()
        .orElse(0);
  }

  private boolean isSaving() {
    Path folder = work.file("saved");
    return names(folder, "owner-").flatMap(home -> names(folder.resolve(home), "saving-")).count()
        > 0;
  }

  /** Frozen ranks can be killed, but cannot finish the save first. */
  private void freezeInASave(List<ProcessHandle> ranks) {
    Launch.eventually()
        .until(
            () -> {
              signal("CONT", ranks);
              signal("STOP", ranks);
              Launch.eventually().until(() -> ranks.stream().allMatch(HeatRestartTest::isFrozen));
              return isSaving();
            });
  }

  private static void signal(String name, List<ProcessHandle> ranks) throws Exception {
    for (ProcessHandle rank : ranks) {
      Launch.signal(name, rank.pid());
    }
  }

  /** A thread stops only once its system call, which may be the rename, has returned. */
  private static boolean isFrozen(ProcessHandle rank) {
    Path threads = Path.of("/proc/" + rank.pid() + "/task");
    return names(threads, "")
        .allMatch(
            thread -> {
              try {
                return Files.readString(threads.resolve(thread, "status")).contains("State:\tT");
              } catch (IOException ended) {
                return true;
              }
            });
  }

  /** A killed rank's last rename may still have been in the kernel when the folder was listed. */
  private static void assertResumes(Launch job, int newestSeen) {
    assertThat(job.awaitOutput("resumed after step", 1).output())
        .containsAnyOf("step " + newestSeen + "\n", "step " + (newestSeen + 1) + "\n");
  }

  private void awaitCheckpoint(int number, Launch job) {
    Launch.eventually()
        .untilAsserted(() -> assertThat(newest()).as(job.errors()).isGreaterThanOrEqualTo(number));
  }

  /**
   * With a save after every step, a checkpoint's number is its step, and most time goes on saving.
   */
  @Test
  @Timeout(600)
  void killedAtRandomMomentsItEndsWithTheBitsOfAnUndisturbedRun() throws Exception {
    Random random = new Random(20_251);
    for (int kill = 0; kill < KILLS; kill++) {
      int before = newest();
      Launch job = work.mpiexec(RANKS, Map.of(), heat(ENDLESS, 1));
      if (before > 0) {
        assertResumes(job, before);
      }
      awaitCheckpoint(before + 1 + random.nextInt(20), job);
      // The launcher and each rank are victims in turn.
      List<ProcessHandle> processes =
          job.processes().stream().sorted(Comparator.comparingLong(ProcessHandle::pid)).toList();
      ProcessHandle victim = processes.get(kill % processes.size());
      LockSupport.parkNanos(random.nextLong(Duration.ofMillis(10).toNanos()));
      boolean tearsASave = kill % 2 == 1;
      if (tearsASave) {
        List<ProcessHandle> ranks = processes.stream().filter(p -> p.pid() != job.pid()).toList();
        freezeInASave(ranks);
        if (!ranks.contains(victim)) {
          // The kernel thaws the stopped children of a launcher that dies, just before they die
          // too.
          ranks.forEach(ProcessHandle::destroyForcibly);
        }
      }
      victim.destroyForcibly();

      assertThat(job.status()).isNotZero();
      assertThat(job.errors()).doesNotContain("skipped");
      if (tearsASave) {
        assertThat(isSaving()).as("a torn save is left").isTrue();
      }
    }

    int last = newest();
    Launch end = work.mpiexec(RANKS, Map.of(), heat(last + 10, 1)).expectStatus(0);
    assertResumes(end, last);
    assertThat(end.output()).contains(SAME_BITS);
    assertThat(end.errors()).isEmpty();
    assertThat(names(work.file("saved"), "checkpoint-")).hasSize(2);
    assertThat(isSaving()).isFalse();
  }

  @Test
  void askedToTerminateItSavesAndATornCheckpointIsSkippedWithAWarning() throws Exception {
    work.mpiexec(RANKS, Map.of(), heat(5, 5)).expectStatus(0);
    Launch job = work.mpiexec(RANKS, Map.of(), heat(ENDLESS, ENDLESS));
    job.awaitOutput("resumed after step 5", 1).signal("TERM");
    assertThat(job.expectStatus(143).output()).contains("asked to terminate, and saved after step");
    assertThat(newest()).isEqualTo(2);

    cutShort(work.file("saved/checkpoint-0000000002/rank-1"));
    Launch again = work.mpiexec(RANKS, Map.of(), heat(40, ENDLESS)).expectStatus(0);
    assertThat(again.output()).contains("resumed after step 5\n", SAME_BITS);
    assertThat(again.errors()).contains("skipped a checkpoint", "rank-1' is cut short");
  }

  @Test
  void savedOnFourRanksItResumesOnThreeAndOnSixWithTheBitsOfAnUndisturbedRun() throws Exception {
    work.mpiexec(4, Map.of(), heat(30, 10)).expectStatus(0);
    assertThat(work.mpiexec(3, Map.of(), heat(60, 10)).expectStatus(0).output())
        .contains("resumed after step 30\n", SAME_BITS);
    Launch end = work.mpiexec(6, Map.of(), heat(90, 10)).expectStatus(0);
    assertThat(end.output()).contains("resumed after step 60\n", SAME_BITS);
    assertThat(end.errors()).isEmpty();
    assertThat(names(work.file("saved"), "set-aside-")).isEmpty();
  }

  private static void cutShort(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
  }
}

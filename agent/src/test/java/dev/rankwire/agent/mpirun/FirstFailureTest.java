package dev.rankwire.agent.mpirun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.EventLoop;
import dev.rankwire.agent.process.Exit;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FirstFailureTest {
  private static final Exit KILLED = new Exit(9);
  private static final String RULE = "-".repeat(74);

  private final AtomicLong clock = new AtomicLong();
  private final EventLoop loop = new EventLoop(clock::get);
  private final AtomicInteger abandoned = new AtomicInteger();
  private final FirstFailure record = new FirstFailure(loop, abandoned::incrementAndGet);

  private static Exit status(int status) {
    return new Exit(status << 8);
  }

  /** Rank N runs in pod N + 1. */
  @BeforeEach
  void launch() {
    IntStream.range(0, 3).forEach(rank -> record.started(rank, rank + 1));
  }

  private void write(String... lines) {
    for (String line : lines) {
      record.wrote(line, true);
    }
    loop.runReady();
  }

  private void pass(Duration time) {
    clock.addAndGet(time.toNanos());
    loop.runReady();
  }

  private String verdict(int status) {
    return record
        .explain(status(status))
        .map(failure -> "pod " + failure.pod() + " " + failure.describe())
        .orElse("none");
  }

  @Test
  void aFailureOutranksCleanExitsAndMpirunsKillsWhicheverIsHeardOfFirst() {
    record.ended(0, status(0));
    record.ended(1, KILLED);
    record.ended(2, status(3));
    assertThat(verdict(3)).isEqualTo("pod 3 rank 2: exited with status 3");
    assertThat(verdict(9))
        .isEqualTo("pod 3 rank 2: exited with status 3, and the command exited with status 9");
  }

  @Test
  void aKillIsBlamedOnlyIfItIsWhatTheCommandReports() {
    record.ended(1, KILLED);
    record.ended(0, KILLED);
    assertThat(verdict(137)).isEqualTo("pod 2 rank 1: was killed by SIGKILL");
    assertThat(verdict(124)).isEqualTo("none");
  }

  @Test
  void aRankThatAbortsIsKilledWithTheOthers() {
    record.ended(0, KILLED);
    write(
        "Abort(9) on node 2 (rank 0 in comm 4): application called MPI_Abort(comm, 9) - process 0");
    assertThat(verdict(9)).startsWith("pod 3 rank 2: called MPI_Abort");
  }

  @Test
  void aVictimsComplaintMayOvertakeTheNewsOfADeath() {
    write("[host:1] *** reported by process [2799435777,0]");
    record.ended(0, status(14));
    assertThat(verdict(14)).startsWith("pod 1 rank 0: met a fatal MPI error");
    record.ended(2, KILLED);
    assertThat(verdict(14)).startsWith("pod 3 rank 2: was killed by SIGKILL");
  }

  @Test
  void aFatalErrorOutranksHydrasKillsAndLaterFailures() {
    write(
        "Abort(15) on node 1 (rank 1 in comm 0): Fatal error in internal_Recv: Message truncated");
    record.ended(0, KILLED);
    pass(FirstFailure.NEWS_TIME);
    record.ended(2, status(1));
    assertThat(verdict(15)).startsWith("pod 2 rank 1: met a fatal MPI error");
  }

  @Test
  void whereNoStatusCanBeSeenOpenMpisReportNamesTheRank() {
    record.ended(2, status(0));
    write("  Process name: [[7079,1],99]", "  Process name: [prterun-host-1@1,2]");
    assertThat(verdict(1)).startsWith("pod 3 rank 2: failed first, as mpirun reports");
  }

  @Test
  void theScriptsNextRunStartsAfresh() {
    IntStream.range(0, 3).forEach(rank -> record.ended(rank, status(1)));
    launch();
    pass(FirstFailure.CLEAN_UP_TIME);
    assertThat(verdict(5)).isEqualTo("none");
    assertThat(abandoned).hasValue(0);
    record.ended(1, status(5));
    assertThat(verdict(5)).startsWith("pod 2 rank 1");
    pass(FirstFailure.CLEAN_UP_TIME);
    assertThat(abandoned).hasValue(1);
  }

  @Test
  void aLargerRunIsANewOneWhicheverRankIsHeardOfFirst() {
    IntStream.range(0, 3).forEach(rank -> record.ended(rank, status(1)));
    IntStream.of(4, 3).forEach(rank -> record.started(rank, 9));
    record.ended(4, status(5));
    launch();
    record.ended(0, status(6));
    assertThat(verdict(5)).isEqualTo("pod 9 rank 4: exited with status 5");
    IntStream.of(1, 2).forEach(rank -> record.ended(rank, KILLED));
    pass(FirstFailure.CLEAN_UP_TIME);
    assertThat(abandoned).hasValue(1);
  }

  @Test
  void aProgramsOwnLineIsNotMpirunsReport() {
    write("Started process rank 1 with PID 4711");
    assertThat(verdict(1)).isEqualTo("none");
    write("prterun noticed that process rank 2 with PID 7 on node a exited on");
    assertThat(verdict(1)).startsWith("pod 3 rank 2: failed first");
  }

  @Test
  void noTextGetsRanksKilled() {
    write("Abort(9) on node 2 (rank 2 in comm 0): application called MPI_Abort(comm, 9)");
    pass(FirstFailure.CLEAN_UP_TIME);
    assertThat(abandoned).hasValue(0);
    record.ended(2, status(9));
    pass(FirstFailure.CLEAN_UP_TIME);
    assertThat(abandoned).hasValue(1);
  }

  @Test
  void withTwoRunsAtOnceNoRankIsBlamedOrKilled() {
    launch();
    record.ended(1, status(5));
    pass(FirstFailure.CLEAN_UP_TIME);
    assertThat(verdict(5)).isEqualTo("none");
    assertThat(abandoned).hasValue(0);
  }

  @Test
  void theLastLinesKeepATracebackAndLeaveOutReportsAndLaterLines() {
    write("ValueError: tangled");
    IntStream.range(0, 1000).forEach(step -> record.wrote("step " + step, false));
    record.ended(1, status(1));
    write(RULE, "Primary job  terminated normally, but 1 process returned", "more", RULE, "\0");
    record.wrote("=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES", false);
    pass(FirstFailure.NEWS_TIME);
    write("forrtl: error (78): process killed (SIGTERM)");
    assertThat(record.lastLines())
        .hasSize(20)
        .startsWith("ValueError: tangled", "step 981")
        .endsWith("step 999");
  }
}

package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenFileLimitTest {
  @RegisterExtension final Workspace work = new Workspace();

  @Test
  void aLowSoftLimitIsRaisedForTheLauncherAndItsRanks() throws Exception {
    Launch job =
        work.shell("ulimit -n 500; ulimit -Sn 32; \"$RANKWIRE\" mpiexec -n 16 sh -c 'ulimit -Sn'");
    assertThat(job.expectStatus(0).output().lines()).hasSize(16).containsOnly("500");
  }

  @Test
  void aLowLimitStillServesASmallJob() throws Exception {
    Launch job = work.shell("ulimit -n 80; \"$RANKWIRE\" mpiexec -n 8 sh -c 'sleep 0.2; echo ran'");
    assertThat(job.expectStatus(0).output().lines()).hasSize(8);
  }

  @Test
  void aLowHardLimitIsNamedWithTheNeedAndTheRemedy() throws Exception {
    Launch job = work.shell("ulimit -n 64; \"$RANKWIRE\" mpiexec -n 32 sleep 100").expectStatus(1);
    assertThat(job.errors().lines())
        .singleElement()
        .asString()
        .contains("limit of 64 open files", "5 for each rank", "ulimit -n");
  }

  @Test
  void aLimitTooLowForTheCommandsOwnJarsIsNamed() throws Exception {
    Launch run = work.shell("ulimit -n 40; \"$RANKWIRE\" run -f job.yaml").expectStatus(1);
    assertThat(run.errors()).contains("the limit of open files is 40");
  }

  @ParameterizedTest
  @CsvSource({
    "client 0, cannot connect to",
    "server 0, cannot accept",
    "client 1, cannot connect to",
    "server 1, cannot accept"
  })
  void aRankThatHasUsedUpItsFilesDoesNotBlameTheNetwork(String end, String what) throws Exception {
    Launch job =
        work.shell(
            "ulimit -n 128; export RANKWIRE_TRANSPORTS=tcp RANKWIRE_CONNECT_TIMEOUT_SECONDS=1;"
                + " \"$RANKWIRE\" mpiexec -n 2 java %s %s"
                    .formatted(Workspace.PROGRAMS.resolve("OutOfFiles.java"), end));
    assertThat(job.status()).isNotZero();
    assertThat(job.errors())
        .contains(what, "This rank has reached its limit of 128 open files")
        .doesNotContain("network policies");
  }
}

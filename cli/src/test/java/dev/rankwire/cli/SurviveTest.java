package dev.rankwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which deaths a job survives. The ranks are scripts that say what a Java rank would. */
class SurviveTest {
  private static final String JAVA_RANK =
      """
      join() { init; pmi barrier_in; echo "JOINED 0 " >&$RANKWIRE_CONTROL_FD; }
      hear() { read -r news <&$RANKWIRE_CONTROL_FD; echo "$news"; }
      """;

  @RegisterExtension final Workspace work = new Workspace();

  private Launch survive(String first, String second) throws Exception {
    String script =
        JAVA_RANK + "if [ $PMI_RANK = 0 ]; then %s; else %s; fi".formatted(first, second);
    return work.mpiexec(2, Map.of(), Workspace.join(List.of("--survive"), work.script(script)));
  }

  /** Rank 1 dies in a barrier, and ranks 2 and 3 are a whole pod's. */
  @Test
  void barriersDoNotWaitForTheDeadAndEveryPodHearsOfThem() throws Exception {
    List<String> rank =
        work.script(
            JAVA_RANK
                + """
                join
                case $PMI_RANK in
                  0) hear; hear; hear; pmi barrier_in; pmi barrier_in; pmi finalize; echo over ;;
                  1) echo cmd=barrier_in >&$PMI_FD; kill -KILL $$ ;;
                  2) exit 0 ;;
                  3) echo cmd=barrier_in >&$PMI_FD; exit 7 ;;
                esac
                """);
    work.write(
        "job.yaml",
        """
        apiVersion: rankwire.dev/v1
        kind: MPIJob
        metadata: {name: job}
        spec:
          pods: 2
          ranksPerPod: 2
          failurePolicy: {onRankFailure: Continue}
          template: {spec: {containers: [{name: main, image: any, command: %s}]}}
        """
            .formatted(rank));

    Launch job = work.rankwire("run", "-f", "job.yaml").expectStatus(0);

    assertThat(job.output().lines())
        .containsExactlyInAnyOrder(
            "LOST 1 was killed by SIGKILL",
            "LOST 2 exited without calling MPI_Finalize",
            "LOST 3 exited with status 7",
            "over");
    assertThat(job.remarks()).filteredOn(line -> line.contains(" is lost")).hasSize(3);
  }

  /** A wrapper's death must not leave the real rank running, unknown to the survivors. */
  @Test
  void whatALostRankStartedIsKilledBeforeTheJobEnds() throws Exception {
    survive(
            "await held; hear; flock lock true",
            "flock lock sh -c 'touch held; sleep 1000' & await held; exit 4")
        .expectStatus(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Before MPI's start is over, under another library, after Finalize, and with no survivor.
          init; pmi barrier_in    | exit 5
          init; pmi barrier_in; forever | init; pmi barrier_in; exit 5
          join; pmi finalize      | join; pmi finalize; exit 5
          join; hear; exit 6      | join; exit 5
          """)
  void otherDeathsFailTheJob(String first, String second) throws Exception {
    assertThat(survive(first, second).expectStatus(5).remarks())
        .last()
        .isEqualTo("rankwire: rank 1: exited with status 5");
  }
}

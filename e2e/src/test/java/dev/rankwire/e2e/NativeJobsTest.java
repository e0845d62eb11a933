package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs of other MPI libraries, from images with no sshd, in pods with a read-only root. */
@ClusterTest
record NativeJobsTest(Cluster cluster, Sandbox sandbox) {
  private static String result(int ranks, int hosts) {
    return Examples.PI_RESULT + " (" + ranks + " ranks on " + hosts + " hosts)";
  }

  @ParameterizedTest
  @ValueSource(strings = {"pi-mpich", "pi-openmpi"})
  void theExampleRunsAcrossTwoNodes(String example) {
    sandbox.applyExample(example);
    List<String> transports = sandbox.awaitPhase(example, "Succeeded").get("status", "transports");

    assertThat(sandbox.logs(example).lines()).containsOnlyOnce(result(4, 2));
    assertThat(transports).containsExactly("external");
    assertThat(sandbox.pods(example))
        .extracting(pod -> pod.getSpec().getNodeName())
        .containsExactlyInAnyOrderElementsOf(Cluster.WORKERS);
  }

  /** Its user has no account, and Hydra's daemons call pod 0 back by a name that no DNS knows. */
  @Test
  void aScriptLaunchesSeveralTimesAndItsStatusIsTheJobs() {
    String script =
        """
        for host in $(cat $RANKWIRE_HOSTFILE); do ssh $host hostname; done
        mpirun -n 2 -ppn 1 /examples/pi
        rankwire mpiexec -n 3 /examples/pi
        echo the end; exit 3
        """;
    TestJob job =
        new TestJob(cluster, sandbox, "script", script)
            .container("image: 'rankwire/examples-mpich:dev'")
            .spec("launch: Mpirun, pods: 2, ranksPerPod: 2, scheduling: {onePodPerNode: true}")
            .apply();
    MpiJobStatus status = job.until(Phase.Failed);

    List<String> names = job.pods().stream().map(pod -> pod.getMetadata().getName()).toList();
    assertThat(job.logs().lines())
        .containsSubsequence(names.get(0), names.get(1), result(2, 2), result(3, 2), "the end");
    assertThat(status.failure().exitCode()).isEqualTo(3);
    assertThat(status.failure().pod()).isEqualTo(names.get(0));
  }
}

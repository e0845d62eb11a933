package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the network can see of the links between a job's agents, and do to them. */
@ClusterTest
record AgentLinksTest(Cluster cluster, Sandbox sandbox) {
  /** Two ranks that speak PMI-1 by hand, and print each other's value. */
  private static final String EXCHANGE =
      """
      pmi() { echo "cmd=$*" >&$PMI_FD; read -r answer <&$PMI_FD; }
      pmi init pmi_version=1 pmi_subversion=1
      pmi get_my_kvsname; space=${answer##*kvsname=}; space=${space%% *}
      pmi put kvsname=$space key=k$PMI_RANK value=private-value-$PMI_RANK
      pmi barrier_in
      pmi get kvsname=$space key=k$((1 - PMI_RANK)); echo "$answer"
      pmi finalize
      """;

  private static final String CLEAR_TEXT = "sent-in-clear";

  private TestJob start(String launch, String script) {
    TestJob job =
        new TestJob(cluster, sandbox, "linked", script)
            .container("image: 'rankwire/examples-mpich:dev'")
            .spec("pods: 2, scheduling: {onePodPerNode: true}, launch: " + launch)
            .apply();
    job.untilRunning(1);
    return job;
  }

  /** The pods' packets while the script runs. It is followed by a text that they must show. */
  private String packetsOf(String launch, String script, Path folder) throws IOException {
    String last =
        """
        for host in $(cat $RANKWIRE_HOSTFILE); do echo %s >/dev/udp/$host/9; done
        """
            .formatted(CLEAR_TEXT);
    TestJob job = start(launch, TestJob.WAIT + "; set -e\n" + script + last);
    try (Capture capture = new Capture(job.pods().getFirst(), job.pods().getLast(), folder)) {
      job.release();
      job.until(Phase.Succeeded);
      assertThat(job.logs()).contains("private-value-0", "private-value-1");
      return capture.upTo(CLEAR_TEXT);
    }
  }

  @Test
  void noValueOfPmiCanBeSeen(@TempDir Path folder) throws IOException {
    assertThat(packetsOf("PMI", EXCHANGE, folder)).doesNotContain("private-");
  }

  /** {@code --control-port} is a word of the command with which MPICH's mpirun starts a daemon. */
  @Test
  void norCanTheCommandsOfMpirunSshAndMpiexec(@TempDir Path folder) throws IOException {
    String script =
        """
        mpirun sh -c 'grep -c -e --control-por[t] /proc/$PPID/cmdline'
        echo private-input | ssh $(tail -n 1 $RANKWIRE_HOSTFILE) 'cat; echo private-command'
        SETTING=private-variable rankwire mpiexec sh -c '%s'
        """
            .formatted(EXCHANGE);
    assertThat(packetsOf("Mpirun", script, folder)).doesNotContain("private-", "--control-port");
  }

  /** Numbers go to pod 1 and back, so one that is lost, repeated or out of order would show. */
  @Test
  void aJobOutlastsResetsAtBothEndsOfItsLink() {
    String script =
        """
        count() {
          for ((n = 1; ; n += 100)); do seq $n $((n + 99)); [ ! -e /dev/shm/go ] || break; sleep 0.02; done
          echo end
        }
        count | ssh $(tail -n 1 $RANKWIRE_HOSTFILE) cat |
          awk 'NR == 1 { print "flowing"; fflush() } $0 != NR { others++; last = $0 } END { print others, last }'
        """;
    TestJob job = start("Mpirun", script);
    job.untilLogged("flowing", 1);
    List<Pod> pods = job.pods();
    for (int reset = 0; reset < 6; reset++) {
      reset(pods.get(reset % 2), pods.get(1 - reset % 2));
    }
    job.release();

    MpiJobStatus status = job.until(Phase.Succeeded);
    assertThat(status.attempt().number()).isOne();
    assertThat(job.logs().lines()).containsExactly("flowing", "1 end");
  }

  /** Waits for a connection between the two, and has the first one's kernel abort it. */
  private void reset(Pod pod, Pod other) {
    String script =
        """
        for space in /var/run/netns/*; do
          [[ $(nsenter --net=$space ip -o address 2>&1) == *" %1$s/"* ]] || continue
          nsenter --net=$space ss -HtnK state established src %1$s dst %2$s
        done
        """
            .formatted(pod.getStatus().getPodIP(), other.getStatus().getPodIP());
    Cluster.await("a connection to reset")
        .until(() -> !cluster.exec(pod.getSpec().getNodeName(), script).orThrow().isBlank());
  }
}

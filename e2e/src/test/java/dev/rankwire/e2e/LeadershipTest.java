package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.Phase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The lease goes to a replica that agents can reach, and never has to expire to get there. */
@FaultTest
record LeadershipTest(Cluster cluster, Sandbox sandbox) {

  /** The lease's holders in turn, with "-" for none. */
  private static final class Holders implements ResourceEventHandler<Lease> {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @Override
    public void onAdd(Lease lease) {
      String holder = lease.getSpec().getHolderIdentity();
      String name = holder == null || holder.isEmpty() ? "-" : holder;
      if (seen.isEmpty() || !seen.getLast().equals(name)) {
        seen.add(name);
      }
    }

    @Override
    public void onUpdate(Lease before, Lease lease) {
      onAdd(lease);
    }

    @Override
    public void onDelete(Lease lease, boolean missed) {
      seen.add("deleted");
    }

    /** A lease that expires goes straight from one holder to the next. */
    void assertOnlyHandOversUpTo(Pod leader) {
      Cluster.await("the watch to catch up")
          .until(() -> seen.getLast().equals(leader.getMetadata().getName()));
      assertThat(String.join(" ", seen)).matches("\\S+( - \\S+)+");
    }
  }

  @Test
  void jobsStartWhileTheKubeletOfTheLeadersNodeIsStopped() {
    Replicas operator = new Replicas(cluster);
    operator.untilSettled();
    Pod stranded = operator.leader();
    String node = stranded.getSpec().getNodeName();
    String elsewhere =
        Cluster.WORKERS.stream().filter(other -> !other.equals(node)).findFirst().orElseThrow();
    Holders holders = new Holders();

    try (var _ = operator.lease().inform(holders)) {
      Instant stopped = Instant.now();
      cluster.pauseKubelet(node);
      try {
        runOn(elsewhere, "before");
        Cluster.await("the leader to leave the Service")
            .until(() -> !Readiness.isPodReady(cluster.client().resource(stranded).require()));
        Instant dropped = Instant.now();
        runOn(elsewhere, "after");
        System.out.printf(
            "The Service dropped the leader %s after its kubelet stopped, and a job had run %s after that%n",
            Duration.between(stopped, dropped), Duration.between(dropped, Instant.now()));

        Pod leader = operator.leader();
        assertThat(leader.getSpec().getNodeName()).isEqualTo(elsewhere);
        holders.assertOnlyHandOversUpTo(leader);
      } finally {
        cluster.resumeKubelet(node);
      }
    }
    operator.untilSettled();
  }

  private void runOn(String node, String name) {
    TestJob job =
        new TestJob(cluster, sandbox, name, "true")
            .spec("pods: 2, startupTimeoutSeconds: 60")
            .pod("nodeSelector: {kubernetes.io/hostname: " + node + "}")
            .apply();
    assertThat(job.until(Phase.Succeeded).attempt().number()).isEqualTo(1);
  }

  @Test
  void theLeaseIsHandedOverInAnUpgradeAndWhenItIsWrittenAtTheSameMoment() {
    Replicas operator = new Replicas(cluster);
    operator.untilSettled();
    Holders holders = new Holders();

    try (var _ = operator.lease().inform(holders)) {
      operator.rollOut();
      Pod leader = operator.leader();
      cluster.client().resource(leader).delete();
      // These writes stand for the leader's last renewal, which only sometimes comes at this
      // moment.
      Cluster.await("the leader to let go")
          .pollInterval(Duration.ofMillis(1))
          .until(
              () -> {
                String patch =
                    "{\"metadata\":{\"annotations\":{\"test\":\"" + Instant.now() + "\"}}}";
                Lease lease = operator.lease().patch(PatchContext.of(PatchType.JSON_MERGE), patch);
                return !leader.getMetadata().getName().equals(lease.getSpec().getHolderIdentity());
              });
      holders.assertOnlyHandOversUpTo(operator.leader());
    }
    operator.untilSettled();
  }
}

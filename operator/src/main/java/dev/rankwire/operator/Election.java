package dev.rankwire.operator;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica's part in the election of the leader, up to the end of its process. */
final class Election {
  private static final Logger LOG = LoggerFactory.getLogger(Election.class);
  private static final String LEASE = "rankwire-operator";
  private static final Duration LEASE_DURATION = Duration.ofSeconds(30);
  private static final Duration RENEW_DEADLINE = Duration.ofSeconds(20);

  /** A follower looks at the lease after 1 to 2.2 of these. */
  private static final Duration RETRY_PERIOD = Duration.ofSeconds(1);

  private static final String HOLDER = "/spec/holderIdentity";
  private static final int TEST_FAILED = 422;

  private final KubernetesClient client;
  private final String namespace;
  private final String identity;
  private volatile boolean stopping;

  Election(KubernetesClient client, String namespace, String identity) {
    this.client = client;
    this.namespace = namespace;
    this.identity = identity;
  }

  LeaderElectionConfiguration configuration(Runnable lead) {
    return LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(LEASE)
        .withLeaseNamespace(namespace)
        .withIdentity(identity)
        .withLeaseDuration(LEASE_DURATION)
        .withRenewDeadline(RENEW_DEADLINE)
        .withRetryPeriod(RETRY_PERIOD)
        // The elector calls back on the thread that renews the lease, which must not be kept
        // waiting.
        .withLeaderCallbacks(
            new LeaderCallbacks(
                () -> Thread.ofPlatform().name("lead").daemon(false).start(lead),
                this::abdicate,
                _ -> {}))
        .build();
  }

  /**
   * Has the process hand over the lease as its last act, so that a follower need not wait for it to
   * expire. The elector is stopped first, or it could take the lease a moment later. Followers do
   * all this too, since an upgrade stops one at any point on its way to leading.
   */
  void handOverOnExit(Operator operator) {
    Runnable exit =
        () -> {
          stopping = true;
          try {
            operator.stop();
          } finally {
            handOver();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(exit, "hand-over"));
  }

  /**
   * Two PMI servers would each get some of a job's agents, and neither could start it. Nor may this
   * return: the SDK would call {@code System.exit}, which never ends in a shutdown hook.
   */
  private void abdicate() {
    if (stopping) {
      handOver();
    } else {
      LOG.warn("this replica has lost the lease, and restarts as a follower");
    }
    Runtime.getRuntime().halt(stopping ? 0 : 1);
  }

  /** The condition is the holder's name. A resourceVersion would let any renewal defeat it. */
  private void handOver() {
    ArrayNode patch = JsonNodeFactory.instance.arrayNode();
    patch.addObject().put("op", "test").put("path", HOLDER).put("value", identity);
    patch.addObject().put("op", "replace").put("path", HOLDER).put("value", "");
    try {
      client
          .leases()
          .inNamespace(namespace)
          .withName(LEASE)
          .patch(PatchContext.of(PatchType.JSON), patch.toString());
    } catch (KubernetesClientException e) {
      if (e.getCode() != TEST_FAILED) {
        LOG.warn(
            "cannot hand over the lease. If this replica holds it, it will expire: {}",
            e.getMessage());
      }
    }
  }
}

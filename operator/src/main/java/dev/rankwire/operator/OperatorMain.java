package dev.rankwire.operator;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.operator.cluster.ClusterCache;
import dev.rankwire.operator.cluster.Credentials;
import dev.rankwire.operator.cluster.LeanSerialization;
import dev.rankwire.operator.report.StatusEndpoints;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica of the operator. It keeps no state of its own, so it may be killed at any moment. */
public final class OperatorMain {
  private static final Logger LOG = LoggerFactory.getLogger(OperatorMain.class);
  private static final String LEASE = "rankwire-operator";
  private static final Duration LEASE_DURATION = Duration.ofSeconds(30);
  private static final Duration RENEW_DEADLINE = Duration.ofSeconds(20);
  private static final int JOBS_AT_ONCE = 16;

  /** As long as the chart's start-up probe waits. */
  private static final Duration FIRST_LIST_TIMEOUT = Duration.ofMinutes(10);

  /** What is cached never changes, so a reconciliation needs no copy. */
  private static final Cloner SHARING =
      new Cloner() {
        @Override
        public <R extends HasMetadata> R clone(R cached) {
          return cached;
        }
      };

  private final OperatorSettings settings;
  private final KubernetesClient client =
      new KubernetesClientBuilder().withKubernetesSerialization(LeanSerialization.create()).build();
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  /** The pod's name, which a restarted container keeps, and with it the lease. */
  private final String identity =
      requireNonNullElse(System.getenv("HOSTNAME"), UUID.randomUUID().toString());

  private OperatorMain(OperatorSettings settings) {
    this.settings = settings;
  }

  public static void main(String[] args) {
    try {
      new OperatorMain(OperatorSettings.from(System.getenv())).start();
    } catch (IOException | RuntimeException e) {
      LOG.error("cannot start", e);
      System.exit(1);
    }
  }

  private void start() throws IOException {
    AtomicBoolean ready = new AtomicBoolean();
    new JvmMemoryMetrics().bindTo(registry);
    StatusEndpoints.start(
        new InetSocketAddress(OperatorSettings.HTTP_PORT), ready::get, registry::scrape);

    JobReconciler reconciler =
        new JobReconciler(
            client,
            Credentials.load(client, settings.namespace()),
            settings.pods(),
            Clock.systemUTC());
    Operator operator =
        new Operator(
            configuration ->
                configuration
                    .withKubernetesClient(client)
                    .withResourceCloner(SHARING)
                    .withCacheSyncTimeout(FIRST_LIST_TIMEOUT)
                    .withConcurrentReconciliationThreads(JOBS_AT_ONCE)
                    .withLeaderElectionConfiguration(election(reconciler)));
    register(operator, new NativeController(reconciler));
    if (settings.kubeflow()) {
      register(operator, new KubeflowController(reconciler, settings.kubeflowGang()));
    }
    operator.start();
    ready.set(true);
  }

  private <R extends HasMetadata> void register(Operator operator, Reconciler<R> kind) {
    operator.register(
        kind,
        controller -> {
          controller
              .withInformerListLimit(ClusterCache.PAGE_SIZE)
              .withRetry(
                  new GenericRetry()
                      .setInitialInterval(500)
                      .setMaxInterval(10_000)
                      .withoutMaxAttempts());
          if (settings.watchNamespace() != null) {
            controller.settingNamespace(settings.watchNamespace());
          }
        });
  }

  private LeaderElectionConfiguration election(JobReconciler reconciler) {
    return LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(LEASE)
        .withLeaseNamespace(settings.namespace())
        .withIdentity(identity)
        .withLeaseDuration(LEASE_DURATION)
        .withRenewDeadline(RENEW_DEADLINE)
        // The elector calls back on the thread that renews the lease, which must not be kept
        // waiting.
        .withLeaderCallbacks(
            new LeaderCallbacks(
                () -> Thread.ofPlatform().name("lead").daemon(false).start(() -> lead(reconciler)),
                OperatorMain::abdicate,
                _ -> {}))
        .build();
  }

  private void lead(JobReconciler reconciler) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::handOver, "hand-over"));
    try {
      reconciler.lead(new InetSocketAddress(OperatorSettings.PMI_PORT), registry);
    } catch (IOException | RuntimeException e) {
      LOG.error("cannot lead", e);
      System.exit(1);
    }
  }

  /** Two PMI servers would each get some of a job's agents, and neither could start it. */
  private static void abdicate() {
    LOG.warn("this replica has lost the lease, and restarts as a follower");
    Runtime.getRuntime().halt(1);
  }

  /** The process's last act: a follower then need not wait for the lease to expire. */
  private void handOver() {
    try {
      Lease lease = client.leases().inNamespace(settings.namespace()).withName(LEASE).get();
      if (lease != null && identity.equals(lease.getSpec().getHolderIdentity())) {
        lease.getSpec().setHolderIdentity("");
        client.resource(lease).update();
      }
    } catch (KubernetesClientException e) {
      LOG.warn("cannot hand over the lease, which will now expire: {}", e.getMessage());
    }
  }
}

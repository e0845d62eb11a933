package dev.rankwire.operator;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.operator.cluster.ClusterCache;
import dev.rankwire.operator.cluster.Credentials;
import dev.rankwire.operator.cluster.LeanSerialization;
import dev.rankwire.operator.report.StatusEndpoints;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.Gauge;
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
  private static final int JOBS_AT_ONCE = 16;

  /** For requests under way, one of which may be taking the lease. */
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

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
    Gauge.builder("rankwire.leader", () -> reconciler.leads() ? 1 : 0)
        .description("Whether this replica is the leader")
        .register(registry);
    Election election = new Election(client, settings.namespace(), identity);
    Operator operator =
        new Operator(
            configuration ->
                configuration
                    .withKubernetesClient(client)
                    .withCloseClientOnStop(false)
                    .withReconciliationTerminationTimeout(TIME_TO_STOP)
                    .withResourceCloner(SHARING)
                    .withCacheSyncTimeout(FIRST_LIST_TIMEOUT)
                    .withConcurrentReconciliationThreads(JOBS_AT_ONCE)
                    .withLeaderElectionConfiguration(
                        election.configuration(() -> lead(reconciler))));
    register(operator, new NativeController(reconciler));
    if (settings.kubeflow()) {
      register(operator, new KubeflowController(reconciler, settings.kubeflowGang()));
    }
    election.handOverOnExit(operator);
    operator.start();
    ready.set(true);
    ServiceMembership.watch(client, settings.namespace(), identity, OperatorMain::giveWay);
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

  private void lead(JobReconciler reconciler) {
    try {
      reconciler.lead(
          new InetSocketAddress(OperatorSettings.PMI_PORT), settings.watchNamespace(), registry);
    } catch (IOException | RuntimeException e) {
      LOG.error("cannot lead", e);
      System.exit(1);
    }
  }

  private static void giveWay() {
    LOG.warn(
        "this replica has left the Service, as when its kubelet stops, and gives way to another");
    System.exit(1);
  }
}

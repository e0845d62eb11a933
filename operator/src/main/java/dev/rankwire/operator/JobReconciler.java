package dev.rankwire.operator;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.operator.cluster.CachedJob;
import dev.rankwire.operator.cluster.ClusterCache;
import dev.rankwire.operator.cluster.Credentials;
import dev.rankwire.operator.cluster.JobActor;
import dev.rankwire.operator.cluster.JobLimits;
import dev.rankwire.operator.cluster.JobObserver;
import dev.rankwire.operator.cluster.KueueCache;
import dev.rankwire.operator.cluster.OrphanedPods;
import dev.rankwire.operator.cluster.PmiHost;
import dev.rankwire.operator.cluster.QueueObserver;
import dev.rankwire.operator.cluster.Refusals;
import dev.rankwire.operator.cluster.Snapshot;
import dev.rankwire.operator.cluster.Usage;
import dev.rankwire.operator.cluster.WorkloadActor;
import dev.rankwire.operator.cluster.WorkloadRefusals;
import dev.rankwire.operator.decision.Decision;
import dev.rankwire.operator.decision.JobDecider;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.kind.TimeToLive;
import dev.rankwire.operator.pod.PodSettings;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.operator.report.JobEvents;
import dev.rankwire.operator.report.JobMetrics;
import dev.rankwire.operator.report.NamespaceMetrics;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Observes, decides and acts for one job at a time. */
final class JobReconciler {
  private static final Logger LOG = LoggerFactory.getLogger(JobReconciler.class);

  /** About the time in which the cache catches up with a write. */
  private static final Duration SOON = Duration.ofMillis(200);

  private static final long SWEEP_SECONDS = 1;

  /** Each has a page of its pods, or many requests for them, in memory. */
  private static final int LARGE_JOBS_AT_ONCE = 2;

  private final KubernetesClient client;
  private final Credentials credentials;
  private final PodSettings settings;
  private final Clock clock;
  private final Refusals refusals = new Refusals();
  private final WorkloadRefusals workloadRefusals = new WorkloadRefusals();
  private final Semaphore largeJobs = new Semaphore(LARGE_JOBS_AT_ONCE);
  private volatile @Nullable Watch watch;
  private final CompletableFuture<Leader> leader = new CompletableFuture<>();

  /** What every replica has, so that a follower can take over at once. */
  private record Watch(ClusterCache cache, PmiHost pmi) {}

  private record Leader(JobObserver observer, JobActor actor) {}

  JobReconciler(
      KubernetesClient client, Credentials credentials, PodSettings settings, Clock clock) {
    this.client = client;
    this.credentials = credentials;
    this.settings = settings;
    this.clock = clock;
  }

  <R extends CachedJob> UpdateControl<R> reconcile(R cached) {
    Leader leading = leader.join();
    requireNonNull(watch).pmi().tellAgentsOf(cached.getMetadata().getUid());
    boolean large = cache().isLarge(cached);
    // Waiting here would take a thread from the small jobs.
    if (large && !largeJobs.tryAcquire()) {
      return UpdateControl.<R>noUpdate().rescheduleAfter(SOON);
    }
    try {
      Optional<Job> job = cache().whole(client, cached);
      return job.isEmpty() ? UpdateControl.noUpdate() : reconcile(leading, job.get());
    } finally {
      if (large) {
        largeJobs.release();
      }
    }
  }

  private <R extends CachedJob> UpdateControl<R> reconcile(Leader leading, Job job) {
    Snapshot snapshot = leading.observer().fromCache(job);
    Decision decision = JobDecider.decide(snapshot.observation());
    if (decision.needsFreshObservation()) {
      Optional<Snapshot> fresh = leading.observer().fromApiServer(job);
      if (fresh.isEmpty()) {
        return UpdateControl.noUpdate();
      }
      snapshot = fresh.get();
      decision = JobDecider.decide(snapshot.observation());
    }
    UpdateControl<R> done = UpdateControl.noUpdate();
    if (!leading.actor().act(snapshot, decision)) {
      return done.rescheduleAfter(SOON);
    }
    Optional<Instant> expiry = TimeToLive.expiry(snapshot.job());
    if (expiry.isPresent() && !expiry.get().isAfter(clock.instant())) {
      return leading.actor().delete(snapshot.job()) ? done : done.rescheduleAfter(SOON);
    }
    Instant recheck =
        Stream.concat(expiry.stream(), Stream.ofNullable(decision.recheck()))
            .min(Comparator.naturalOrder())
            .orElse(null);
    return recheck == null
        ? done
        : done.rescheduleAfter(
            Collections.max(List.of(SOON, Duration.between(clock.instant(), recheck))));
  }

  /** Warns the owner of a resource that is not reconciled, once. */
  void tell(HasMetadata resource, StatusReason statusReason) {
    new JobEvents(client, clock).recordOnce(resource, statusReason);
  }

  boolean leads() {
    return leader.isDone();
  }

  /** Called once, before the operator starts. */
  void watch(ClusterCache cache) {
    watch = new Watch(cache, new PmiHost(cache, credentials));
  }

  ClusterCache cache() {
    return requireNonNull(watch).cache();
  }

  /** Starts all that only the leader does. Reconciliations wait for it. */
  void lead(InetSocketAddress pmiAddress, @Nullable String watchNamespace, MeterRegistry registry)
      throws IOException {
    Watch watching = requireNonNull(watch);
    watching.pmi().listen(pmiAddress, clock.instant());
    JobEvents events = new JobEvents(client, clock);
    JobMetrics metrics =
        new JobMetrics(
            registry,
            () -> watching.cache().jobs().flatMap(job -> Stream.ofNullable(job.status())));
    NamespaceMetrics namespaces = new NamespaceMetrics(registry);
    JobLimits limits = new JobLimits(Runtime.getRuntime().maxMemory(), watching.cache());
    Gauge.builder("rankwire.pods", watching.cache()::podCount)
        .description("The pods of all jobs, finished ones included")
        .register(registry);
    Gauge.builder("rankwire.pods.limit", limits::maxPods)
        .description("The most pods that the operator's memory holds")
        .register(registry);
    BiConsumer<Snapshot, MpiJobStatus> report =
        (before, after) -> {
          metrics.record(before.observation(), after);
          namespaces.record(before.job().metadata().getNamespace(), before.observation(), after);
          events.record(before.job(), before.observation().job(), after);
        };
    QueueObserver queues =
        new QueueObserver(
            client, new KueueCache(client, watchNamespace, watching.cache()), workloadRefusals);
    WorkloadActor workloads = new WorkloadActor(client, workloadRefusals, settings);
    leader.complete(
        new Leader(
            new JobObserver(
                client, watching.cache(), queues, watching.pmi(), refusals, settings, clock),
            new JobActor(client, credentials, refusals, limits, workloads, settings, report)));
    sweep(
        "clear up after ended attempts",
        () -> {
          watching.pmi().stopEnded(clock.instant());
          refusals.forgetUnless(watching.pmi()::isLive);
          workloadRefusals.forgetOld(clock.instant());
        });
    sweep(
        "measure the namespaces' usage",
        () -> {
          Usage usage = Usage.of(watching.cache());
          namespaces.sample(usage.jobs(), usage.cores(), clock.instant());
        });
    // A deleted job gets no reconciliation.
    sweep("release the pods of deleted jobs", new OrphanedPods(client, watching.cache())::release);
  }

  /** Repeats a task on a thread of its own, so that one with many pods to edit delays no other. */
  private static void sweep(String what, Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            LOG.warn("cannot {}, and will try again", what, e);
          }
        };
    var _ =
        Executors.newSingleThreadScheduledExecutor()
            .scheduleWithFixedDelay(guarded, 0, SWEEP_SECONDS, TimeUnit.SECONDS);
  }
}

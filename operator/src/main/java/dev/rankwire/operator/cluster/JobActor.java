package dev.rankwire.operator.cluster;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.decision.Decision;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.decision.TopologyDomains;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.pod.AttemptObjects;
import dev.rankwire.operator.pod.NamespacePolicy;
import dev.rankwire.operator.pod.PodSettings;
import dev.rankwire.operator.pod.QuotaDemand;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.operator.pod.Topology;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.CreateOrReplaceable;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.utils.ApiVersionUtil;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Carries out decisions. Each step may be lost or repeated without harm. */
public final class JobActor {
  private final KubernetesClient client;
  private final Credentials credentials;
  private final Refusals refusals;
  private final JobLimits limits;
  private final WorkloadActor workloads;
  private final PodSettings settings;
  private final BiConsumer<Snapshot, MpiJobStatus> onTransition;

  /** {@code onTransition} gets the state before, and the status that has just been written. */
  public JobActor(
      KubernetesClient client,
      Credentials credentials,
      Refusals refusals,
      JobLimits limits,
      WorkloadActor workloads,
      PodSettings settings,
      BiConsumer<Snapshot, MpiJobStatus> onTransition) {
    this.client = client;
    this.credentials = credentials;
    this.refusals = refusals;
    this.limits = limits;
    this.workloads = workloads;
    this.settings = settings;
    this.onTransition = onTransition;
  }

  /** Returns false if the job should be decided again at once, on what has been learnt. */
  public boolean act(Snapshot snapshot, Decision decision) {
    Optional<HasMetadata> update =
        snapshot.job().withStatus(decision.status(), snapshot.observation());
    if (update.isPresent()) {
      if (!writeStatus(update.get())) {
        return false;
      }
      onTransition.accept(snapshot, decision.status());
      removeSpentObjects(snapshot, decision.status());
    }
    changePods(snapshot.pods(), decision.changes());
    if (!workloads.act(snapshot, decision)) {
      return false;
    }
    return decision.create().isEmpty()
        || create(snapshot, requireNonNull(decision.status().attempt()), decision.create());
  }

  /**
   * Deletes the job with all that it owns, or returns false if it has changed since it was read.
   */
  public boolean delete(Job job) {
    String version = job.metadata().getResourceVersion();
    return unlessChanged(
        () -> client.resource(job.resource()).lockResourceVersion(version).delete());
  }

  private boolean writeStatus(HasMetadata update) {
    return unlessChanged(() -> client.resource(update).lockResourceVersion().updateStatus());
  }

  private static boolean unlessChanged(Runnable request) {
    try {
      request.run();
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() == Requests.CONFLICT || e.getCode() == Requests.NOT_FOUND) {
        return false;
      }
      throw e;
    }
  }

  private void changePods(List<CachedPod> pods, List<Decision.PodChange> changes) {
    Map<String, List<Decision.PodChange>> byPod =
        changes.stream().collect(Collectors.groupingBy(Decision.PodChange::pod));
    Requests.forEach(
        pods.stream().filter(pod -> byPod.containsKey(pod.getMetadata().getName())).toList(),
        pod ->
            byPod
                .getOrDefault(pod.getMetadata().getName(), List.of())
                .forEach(change -> PodEdits.apply(client, pod, change.action())));
  }

  private boolean create(Snapshot snapshot, AttemptStatus attempt, List<Integer> indices) {
    AttemptObjects objects = objectsOf(snapshot, attempt);
    Optional<Observation.Refusal> excess =
        beyondQuota(snapshot.observation(), objects, indices)
            .or(() -> limits.reserve(snapshot, indices.size()));
    if (excess.isPresent()) {
      refusals.record(objects.id(), excess.get());
      return false;
    }
    try {
      return create(snapshot, attempt, objects, indices);
    } finally {
      limits.release(snapshot.job().metadata());
    }
  }

  /** No pod is created unless the namespace's quotas have room for all. */
  private static Optional<Observation.Refusal> beyondQuota(
      Observation seen, AttemptObjects objects, List<Integer> indices) {
    QuotaDemand demand = new QuotaDemand(seen.cluster().namespace());
    indices.stream()
        .collect(Collectors.groupingBy(index -> seen.job().roleOf(index).name()))
        .values()
        .forEach(alike -> demand.add(objects.pod(alike.getFirst()).getSpec(), alike.size()));
    return demand
        .beyondWhatIsFree()
        .map(
            excess ->
                new Observation.Refusal(
                    new StatusReason(Reason.QuotaExceeded, excess.message()),
                    false,
                    excess.countsFinishedPods(),
                    seen.now()));
  }

  private boolean create(
      Snapshot snapshot, AttemptStatus attempt, AttemptObjects objects, List<Integer> indices) {
    Observation seen = snapshot.observation();
    List<String> smallDomains = TopologyDomains.domainsToAvoid(seen, attempt);
    IntFunction<Pod> pod =
        index ->
            Topology.avoiding(
                seen.queue().admit(objects.pod(index), seen.job(), index),
                seen.job().scheduling(),
                smallDomains);
    String kind = "Secret";
    try {
      createOnce(objects.secret(credentials.of(objects.firstId())), client::resource);
      kind = "PodGroup (is its gang scheduler installed?)";
      objects
          .podGroup(seen.cluster().namespace())
          .ifPresent(group -> createOnce(group, this::podGroup));
      kind = "Service";
      objects.service().ifPresent(service -> createOnce(service, client::resource));
      kind = "pod";
      // A name that is used again does not show whose pod has it, so one that is taken is a
      // refusal.
      Consumer<Pod> creation =
          !snapshot.observation().job().rules().reusesPodNames()
              ? one -> createOnce(one, this::strictly)
              : one -> OwnedObjects.create(one, it -> strictly(it).create());
      // One pod goes first, so that a refusal which all would meet costs one request.
      creation.accept(pod.apply(indices.getFirst()));
      Requests.forEach(
          indices.subList(1, indices.size()), index -> creation.accept(pod.apply(index)));
      refusals.clear(objects.id());
      return true;
    } catch (KubernetesClientException e) {
      refusals.record(objects.id(), kind, e, snapshot.observation().now());
      return false;
    }
  }

  /** The CRD keeps a template's unknown fields, so here a misspelt one must not be dropped. */
  private CreateOrReplaceable<Pod> strictly(Pod pod) {
    return client.resource(pod).fieldValidation(FieldValidateable.Validation.STRICT);
  }

  private static <T extends HasMetadata> void createOnce(
      T object, Function<T, CreateOrReplaceable<T>> handle) {
    try {
      OwnedObjects.create(object, it -> handle.apply(it).create());
    } catch (KubernetesClientException e) {
      // The same code also stands for a lost race on a quota, which must be tried again.
      if (e.getStatus() == null || !"AlreadyExists".equals(e.getStatus().getReason())) {
        throw e;
      }
    }
  }

  /** If this is lost, the objects stay until their owner, the job, is deleted. */
  private void removeSpentObjects(Snapshot snapshot, MpiJobStatus status) {
    AttemptStatus before = snapshot.job().attempt();
    AttemptStatus after = status.attempt();
    if (before == null || after == null) {
      return;
    }
    AttemptObjects spent = objectsOf(snapshot, before);
    if ((before.live() || before.keepsPods()) && !(after.live() || after.keepsPods())) {
      spent.podGroup(NamespacePolicy.NONE).ifPresent(group -> podGroup(group).delete());
    }
    // The kubelet wants a pod's Secret for as long as the pod is stopping.
    if (after.firstAttempt() != before.firstAttempt()) {
      client
          .secrets()
          .inNamespace(snapshot.job().metadata().getNamespace())
          .withName(spent.name())
          .delete();
    }
  }

  private AttemptObjects objectsOf(Snapshot snapshot, AttemptStatus attempt) {
    return new AttemptObjects(
        snapshot.job().metadata(), snapshot.observation().job(), attempt, settings);
  }

  private Resource<GenericKubernetesResource> podGroup(GenericKubernetesResource group) {
    ResourceDefinitionContext type =
        new ResourceDefinitionContext.Builder()
            .withGroup(ApiVersionUtil.trimGroup(group.getApiVersion()))
            .withVersion(ApiVersionUtil.trimVersion(group.getApiVersion()))
            .withKind(group.getKind())
            .withPlural("podgroups")
            .withNamespaced(true)
            .build();
    return client.genericKubernetesResources(type).resource(group);
  }
}

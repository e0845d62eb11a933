package dev.rankwire.operator.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.decision.Decision;
import dev.rankwire.operator.decision.Observation;
import dev.rankwire.operator.decision.WorkloadUpkeep;
import dev.rankwire.operator.kueue.WorkloadSpec;
import dev.rankwire.operator.kueue.WorkloadStatusPatch;
import dev.rankwire.operator.kueue.WorkloadTerms;
import dev.rankwire.operator.pod.AttemptObjects;
import dev.rankwire.operator.pod.PodSettings;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries out the changes to Workloads. An edit fails if Kueue has changed the Workload since. */
public final class WorkloadActor {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final PatchContext MERGE = PatchContext.of(PatchType.JSON_MERGE);

  private final KubernetesClient client;
  private final WorkloadRefusals refusals;
  private final PodSettings settings;

  public WorkloadActor(KubernetesClient client, WorkloadRefusals refusals, PodSettings settings) {
    this.client = client;
    this.refusals = refusals;
    this.settings = settings;
  }

  /** Returns false if the job should be decided again at once, on what has been learnt. */
  public boolean act(Snapshot snapshot, Decision decision) {
    boolean done = true;
    for (Decision.WorkloadChange change : decision.workloads()) {
      try {
        done &= apply(snapshot, change, String.valueOf(decision.status().message()));
      } catch (KubernetesClientException e) {
        if (e.getCode() != Requests.CONFLICT && e.getCode() != Requests.NOT_FOUND) {
          throw e;
        }
        done = false;
      }
    }
    return done;
  }

  private boolean apply(Snapshot snapshot, Decision.WorkloadChange change, String message) {
    switch (change.action()) {
      case CREATE, UPDATE -> {
        return writeSpec(snapshot, change.workload());
      }
      case DELETE -> named(snapshot, change.workload()).delete();
      default -> {
        CachedWorkload workload = requireNonNull(snapshot.workload());
        ObjectNode patch = lockedTo(workload);
        patch.set(
            "status",
            WorkloadStatusPatch.of(
                workload.status(), change.action(), message, snapshot.observation().now()));
        named(snapshot, change.workload()).subresource("status").patch(MERGE, patch.toString());
      }
    }
    return true;
  }

  private boolean writeSpec(Snapshot snapshot, String name) {
    String uid = snapshot.job().metadata().getUid();
    String said;
    try {
      createOrUpdate(snapshot, name);
      refusals.clear(uid);
      return true;
    } catch (InvalidJobException e) {
      said = e.getMessage();
    } catch (KubernetesClientException e) {
      if (e.getCode() == Requests.CONFLICT) {
        return false;
      }
      said =
          e.getCode() == Requests.NOT_FOUND
              ? "the cluster has no API %s/%s. Install Kueue 0.15 or later."
                  .formatted(KueueKind.GROUP, KueueKind.VERSION)
              : Refusals.wordsOf(e);
    }
    refusals.record(uid, "cannot write the Workload: " + said, snapshot.observation().now());
    return false;
  }

  private void createOrUpdate(Snapshot snapshot, String name) {
    Observation seen = snapshot.observation();
    ObjectMeta owner = snapshot.job().metadata();
    WorkloadTerms terms = WorkloadUpkeep.terms(seen, requireNonNull(seen.queue().request()));
    AttemptStatus example = AttemptStatus.opened(0, seen.now(), terms.rdma(), List.of(), false);
    ObjectMeta metadata = WorkloadSpec.metadata(owner, seen.job(), name, terms);
    ObjectNode spec =
        WorkloadSpec.of(
            seen.job(),
            terms,
            priorityOf(seen.job(), terms.priorityClass()),
            new AttemptObjects(owner, seen.job(), example, settings)::pod);
    if (snapshot.workload() == null) {
      GenericKubernetesResource workload = workload(metadata);
      workload.setAdditionalProperty("spec", spec);
      OwnedObjects.create(workload, it -> KueueKind.Workload.in(client).resource(it).create());
    } else {
      ObjectNode patch = lockedTo(snapshot.workload()).set("spec", spec);
      patch.withObject("/metadata").set("annotations", JSON.valueToTree(metadata.getAnnotations()));
      named(snapshot, name).patch(MERGE, patch.toString());
    }
  }

  /** In Kueue's order: the job's WorkloadPriorityClass, its pods' PriorityClass, the default. */
  private WorkloadSpec.@Nullable Priority priorityOf(JobDescription job, @Nullable String named) {
    if (named != null) {
      KueueKind kind = KueueKind.WorkloadPriorityClass;
      GenericKubernetesResource found = kind.in(client).withName(named).get();
      if (found == null) {
        throw missing(kind.name(), named);
      }
      return new WorkloadSpec.Priority(
          KueueKind.GROUP, kind.name(), named, found.<Number>get("value").intValue());
    }
    Optional<String> ofPods =
        job.roles().stream()
            .map(role -> role.template().getSpec().getPriorityClassName())
            .filter(name -> name != null && !name.isEmpty())
            .findFirst();
    Optional<PriorityClass> found =
        client.scheduling().v1().priorityClasses().list().getItems().stream()
            .filter(
                it ->
                    ofPods
                        .map(it.getMetadata().getName()::equals)
                        .orElse(Objects.equals(it.getGlobalDefault(), true)))
            .min(Comparator.comparing(PriorityClass::getValue));
    if (found.isEmpty() && ofPods.isPresent()) {
      throw missing("PriorityClass", ofPods.get());
    }
    return found
        .map(
            it ->
                new WorkloadSpec.Priority(
                    "scheduling.k8s.io",
                    "PriorityClass",
                    it.getMetadata().getName(),
                    it.getValue()))
        .orElse(null);
  }

  private static InvalidJobException missing(String kind, String name) {
    return new InvalidJobException(
        "there is no %s named %s. See: kubectl get %s".formatted(kind, name, kind));
  }

  private static ObjectNode lockedTo(CachedWorkload workload) {
    ObjectNode patch = JSON.createObjectNode();
    patch.putObject("metadata").put("resourceVersion", workload.getMetadata().getResourceVersion());
    return patch;
  }

  /** Given only a name, the client would read the Workload before it patches it. */
  private Resource<GenericKubernetesResource> named(Snapshot snapshot, String name) {
    String namespace = snapshot.job().metadata().getNamespace();
    return KueueKind.Workload.in(client)
        .resource(
            workload(new ObjectMetaBuilder().withNamespace(namespace).withName(name).build()));
  }

  private static GenericKubernetesResource workload(ObjectMeta metadata) {
    GenericKubernetesResource workload = new GenericKubernetesResource();
    workload.setApiVersion(KueueKind.GROUP + "/" + KueueKind.VERSION);
    workload.setKind(KueueKind.Workload.name());
    workload.setMetadata(metadata);
    return workload;
  }
}

package dev.rankwire.operator.kueue;

import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.pod.KueueMarks;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Kueue as one job sees it.
 *
 * @param request null if no queue applies to the run
 * @param workload the run's own, or null if it has none
 * @param flavors those that the Workload has been given, by name
 * @param earlier the names of earlier runs' Workloads
 * @param refusal why the Workload could not be written, if so
 */
public record QueueView(
    @Nullable QueueRequest request,
    QueueOffer offer,
    @Nullable JobWorkload workload,
    Map<String, Flavor> flavors,
    List<String> earlier,
    @Nullable Refusal refusal) {
  public static final QueueView NONE = outside(List.of());

  /** {@code mayRetry} is whether enough time has passed to try again. */
  public record Refusal(String message, boolean mayRetry) {}

  /** For a run in no queue. */
  public static QueueView outside(List<String> earlier) {
    return new QueueView(null, QueueOffer.NOTHING, null, Map.of(), earlier, null);
  }

  public boolean isAdmitted() {
    return workload != null && workload.state() == JobWorkload.State.ADMITTED;
  }

  /** How many pods the job has quota for. Empty if it has none. */
  public OptionalInt admittedPods() {
    return workload == null
        ? OptionalInt.empty()
        : workload.assignments().values().stream()
            .mapToInt(JobWorkload.Assignment::pods)
            .reduce(Integer::sum);
  }

  /** Adds the queue's choice of nodes. Before there is one, any flavor's nodes may be chosen. */
  public void restrict(PodSpec pod, Role role) {
    JobWorkload.Assignment given = assignmentOf(role);
    if (given == null) {
      pod.getTolerations().addAll(offer.tolerations());
    } else {
      updatesOf(given).forEach(update -> update.applyTo(pod));
    }
  }

  /**
   * Makes the pod with this index one of the admitted Workload's. Outside a queue it is as it was.
   */
  public Pod admit(Pod pod, JobDescription job, int index) {
    Role role = job.roleOf(index);
    JobWorkload.Assignment given = assignmentOf(role);
    if (request == null || given == null) {
      return pod;
    }
    Map<String, String> labels = pod.getMetadata().getLabels();
    Map<String, String> annotations = pod.getMetadata().getAnnotations();
    labels.keySet().removeIf(name -> name.startsWith(KueueMarks.PREFIX));
    labels.put(KueueMarks.PREFIX + "podset", role.name());
    labels.put(KueueMarks.PREFIX + "local-queue-name", request.queue());
    annotations.put(KueueMarks.PARENT, KueueMarks.RANKWIRE);
    annotations.put(KueueMarks.PREFIX + "workload", request.workload());
    restrict(pod.getSpec(), role);
    for (PodSetUpdate update : given.updates()) {
      labels.putAll(update.labels());
      annotations.putAll(update.annotations());
    }
    if (given.hasTopology()) {
      awaitPlace(pod, job, role);
    }
    return pod;
  }

  private void awaitPlace(Pod pod, JobDescription job, Role role) {
    WorkloadTerms terms = workload == null ? null : workload.terms();
    TopologyRequest topology =
        TopologyRequest.of(job, role, terms != null && terms.topologyAware());
    Map<String, String> annotations = pod.getMetadata().getAnnotations();
    topology.annotations().forEach(annotations::putIfAbsent);
    if (!KueueMarks.asksForTopology(pod)) {
      annotations.put(KueueMarks.UNCONSTRAINED_TOPOLOGY, "true");
    }
    // Kueue counts each pod set's places from 0.
    int first =
        job.roles().stream().takeWhile(other -> !other.equals(role)).mapToInt(Role::pods).sum();
    if (first > 0 && !topology.grouped()) {
      annotations.put(KueueMarks.PREFIX + "pod-index-offset", Integer.toString(first));
    }
    pod.getSpec().getSchedulingGates().add(new PodSchedulingGate(KueueMarks.TOPOLOGY_GATE));
  }

  private JobWorkload.@Nullable Assignment assignmentOf(Role role) {
    return workload == null ? null : workload.assignments().get(role.name());
  }

  private Stream<PodSetUpdate> updatesOf(JobWorkload.Assignment given) {
    return Stream.concat(
        given.flavors().stream().map(name -> flavors.getOrDefault(name, Flavor.PLAIN).update()),
        given.updates().stream());
  }
}

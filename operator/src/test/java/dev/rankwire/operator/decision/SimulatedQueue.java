package dev.rankwire.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.kueue.Flavor;
import dev.rankwire.operator.kueue.JobWorkload;
import dev.rankwire.operator.kueue.JobWorkload.State;
import dev.rankwire.operator.kueue.QueueOffer;
import dev.rankwire.operator.kueue.QueueRequest;
import dev.rankwire.operator.kueue.QueueView;
import dev.rankwire.operator.kueue.WorkloadTerms;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.StatusReason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Kueue and the {@link World}'s Workloads. It checks each change that the operator makes. */
final class SimulatedQueue {
  /** One Workload. */
  static final class Workload {
    State state = State.PENDING;
    WorkloadTerms terms;
    boolean active = true;
    boolean podsReady;
    String message = "";
    Map<String, JobWorkload.Assignment> assignments = Map.of();
  }

  final Map<String, Workload> workloads = new TreeMap<>();
  String name = "main";
  QueueOffer offer = QueueOffer.NOTHING;
  Flavor flavor = Flavor.PLAIN;
  QueueView.Refusal refusal;

  private final World world;

  /** The Workloads that have been created, less those that someone else has deleted. */
  private final Set<String> created = new HashSet<>();

  SimulatedQueue(World world) {
    this.world = world;
    world.queue = this;
  }

  /** The present run's, or null. */
  Workload workload() {
    return workloads.get(workloadName());
  }

  QueueView view() {
    String own = workloadName();
    return new QueueView(
        new QueueRequest(own, name, null, null),
        offer,
        workloads.containsKey(own) ? facts(own) : null,
        Map.of("flavor", flavor),
        workloads.keySet().stream().filter(other -> !other.equals(own)).toList(),
        refusal);
  }

  /**
   * What the caches of jobs and of Workloads give, from two moments of the past. They tell of no
   * queue that the job's status does not name.
   */
  static QueueView cached(Observation job, Observation workloads) {
    QueueView own = job.queue();
    if (job.status() == null
        || job.status().queue() == null
        || !job.status().queue().workload().equals(own.request().workload())) {
      return QueueView.outside(workloads.queue().earlier());
    }
    JobWorkload lagging = workloads.queue().workload();
    return new QueueView(
        own.request(),
        own.offer(),
        lagging != null && lagging.name().equals(own.request().workload()) ? lagging : null,
        own.flavors(),
        own.earlier(),
        null);
  }

  /** Does nothing unless the Workload may be admitted. */
  void admit() {
    admit(world.job.podCount());
  }

  void admit(int pods) {
    Workload workload = workload();
    if (workload != null && workload.active && workload.state == State.PENDING) {
      workload.state = State.ADMITTED;
      workload.assignments = new HashMap<>();
      for (Role role : world.job.withPods(pods).roles()) {
        workload.assignments.put(
            role.name(),
            new JobWorkload.Assignment(role.pods(), List.of("flavor"), false, List.of()));
      }
    }
  }

  void evict(String message) {
    Workload workload = workload();
    if (workload != null && workload.state.hasQuota()) {
      workload.state = State.EVICTED;
      workload.message = message;
    }
  }

  void setActive(boolean active) {
    if (workload() != null) {
      workload().active = active;
      if (!active) {
        evict("The workload is deactivated");
      }
    }
  }

  void deleteWorkload() {
    created.remove(workloadName());
    workloads.remove(workloadName());
  }

  /** Kueue or its admin takes one step. */
  void step(Random random) {
    switch (random.nextInt(16)) {
      case 0, 1 -> evict("Preempted");
      case 2 -> setActive(false);
      case 3, 4, 5 -> setActive(true);
      case 6 -> deleteWorkload();
      default -> admit(random.nextInt(world.job.minPodCount(), world.job.podCount() + 1));
    }
  }

  /** {@code pods} are all that the job has, with the states of their nodes. */
  void apply(Decision.WorkloadChange change, List<JobPod> pods) {
    Workload workload = workloads.get(change.workload());
    boolean hadQuota = workload != null && workload.state.hasQuota();
    switch (change.action()) {
      case CREATE -> {
        assertThat(world.status.queue().workload())
            .as("the name is written first")
            .isEqualTo(change.workload());
        assertThat(created.add(change.workload())).as("a run has one Workload").isTrue();
        workload = new Workload();
        workloads.put(change.workload(), workload);
        workload.terms = WorkloadUpkeep.terms(world.observe(), view().request());
      }
      case UPDATE -> {
        assertThat(workload.state.hasQuota()).as("an admitted spec is edited").isFalse();
        workload.terms = WorkloadUpkeep.terms(world.observe(), view().request());
      }
      case DELETE -> {
        assertThat(change.workload()).as("the run loses its place").isNotEqualTo(workloadName());
        workloads.remove(change.workload());
      }
      case RELEASE -> giveBack(workload, State.PENDING);
      case HOLD -> giveBack(workload, State.ON_HOLD);
      case SUCCEED, FAIL -> giveBack(workload, State.FINISHED);
      case RESUME -> workload.state = State.PENDING;
      case PODS_READY -> workload.podsReady = true;
      case PODS_NOT_READY -> workload.podsReady = false;
    }
    if (hadQuota && !holdsQuota()) {
      assertThat(pods)
          .as("quota goes back while pods take room")
          .allMatch(pod -> pod.isOver() || pod.onLostNode());
    }
  }

  /** The admin and Kueue let the job run. */
  void relent() {
    setActive(true);
    admit();
  }

  /** To be called whenever the operator creates a pod. */
  void checkCreation(int index) {
    assertThat(view().isAdmitted()).as("a pod is created under an admission").isTrue();
    assertThat(index)
        .as("the admission covers the pod")
        .isLessThan(view().admittedPods().orElseThrow());
  }

  boolean holdsQuota() {
    return workloads.values().stream().anyMatch(each -> each.state.hasQuota());
  }

  private static void giveBack(Workload workload, State next) {
    workload.state = next;
    workload.podsReady = false;
    workload.assignments = Map.of();
  }

  private String workloadName() {
    MpiJobStatus status = world.status;
    boolean recorded =
        status != null
            && status.queue() != null
            && Objects.equals(status.runId(), world.job.lifecycle().runId());
    return recorded ? status.queue().workload() : "workload-" + world.generation;
  }

  private JobWorkload facts(String own) {
    Workload workload = workloads.get(own);
    Reason reason = workload.state == State.EVICTED ? Reason.Evicted : Reason.Queued;
    return new JobWorkload(
        own,
        workload.terms,
        workload.state,
        new StatusReason(workload.active ? reason : Reason.Deactivated, workload.message),
        workload.podsReady,
        workload.assignments);
  }
}

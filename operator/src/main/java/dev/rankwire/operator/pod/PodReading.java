package dev.rankwire.operator.pod;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.Reason;
import dev.rankwire.pmi.protocol.PodOutcome;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link JobPod} from a pod alone. The operator caches the result in the pod's place, so it
 * must be small. {@link NodeReading} adds what depends on the node and the time.
 */
public final class PodReading {
  /** A pod with this deadline has been told to stop. */
  public static final long STOP_DEADLINE_SECONDS = 1;

  static final StatusReason DELETED = new StatusReason(Reason.PodDeleted, "was deleted");

  private static final long DEFAULT_GRACE_SECONDS = 30;

  /**
   * For the kubelet to report a container's end, and for its clock to differ from the cluster's.
   */
  private static final Duration REPORT_DELAY = Duration.ofSeconds(10);

  private static final Set<String> ORDINARY_WAITS = Set.of("PodInitializing", "ContainerCreating");
  private static final Set<String> VANISHED = Set.of("ContainerStatusUnknown", "Unknown");
  private static final Set<String> IMAGE_WAITS =
      Set.of(
          "ErrImagePull",
          "ImagePullBackOff",
          "ErrImageNeverPull",
          "InvalidImageName",
          "ImageInspectError");

  private final Pod pod;
  private final PodStatus status;
  private final String mainName;
  private final ContainerState main;

  private PodReading(Pod pod) {
    this.pod = pod;
    this.status = requireNonNullElse(pod.getStatus(), new PodStatus());
    this.mainName =
        pod.getMetadata()
            .getAnnotations()
            .getOrDefault(
                PodLabels.MAIN_CONTAINER, pod.getSpec().getContainers().getFirst().getName());
    this.main =
        status.getContainerStatuses().stream()
            .filter(container -> mainName.equals(container.getName()))
            .findFirst()
            .map(ContainerStatus::getState)
            .orElseGet(ContainerState::new);
  }

  public static JobPod of(Pod pod) {
    return new PodReading(pod).read();
  }

  private JobPod read() {
    return new JobPod(
        pod.getMetadata().getName(),
        number(PodLabels.ATTEMPT),
        number(PodLabels.INDEX),
        placement(),
        activity(),
        gracePeriod(),
        deletion(),
        pod.hasFinalizer(PodMarks.FINALIZER),
        agentStarted(),
        exit(),
        mainName,
        endedContainers(),
        disruption(),
        fault(),
        obstacle());
  }

  /** Zero, which is no attempt's number, for a label that someone has damaged. */
  private int number(String label) {
    String text = PodMarks.label(pod, label);
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }

  private JobPod.@Nullable Placement placement() {
    String name = pod.getSpec().getNodeName();
    if (name == null) {
      return null;
    }
    Instant since =
        time(
            condition("PodScheduled", "True")
                .map(PodCondition::getLastTransitionTime)
                .orElse(pod.getMetadata().getCreationTimestamp()));
    return new JobPod.Placement(
        name, requireNonNullElse(since, Instant.EPOCH), JobPod.NodeState.REACHABLE);
  }

  private Duration gracePeriod() {
    return Duration.ofSeconds(
        Math.clamp(
            requireNonNullElse(
                pod.getSpec().getTerminationGracePeriodSeconds(), DEFAULT_GRACE_SECONDS),
            0,
            Integer.MAX_VALUE));
  }

  private JobPod.@Nullable Deletion deletion() {
    if (!pod.isMarkedForDeletion()) {
      return null;
    }
    return new JobPod.Deletion(
        Objects.equals(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L),
        pod.getFinalizers().stream().anyMatch(name -> !name.equals(PodMarks.FINALIZER)));
  }

  private JobPod.Activity activity() {
    if ("Succeeded".equals(status.getPhase()) || "Failed".equals(status.getPhase())) {
      return JobPod.Activity.FINISHED;
    }
    boolean allEnded =
        main.getTerminated() != null
            && status.getContainerStatuses().stream()
                .allMatch(container -> ended(container) != null);
    boolean told = Objects.equals(pod.getSpec().getActiveDeadlineSeconds(), STOP_DEADLINE_SECONDS);
    return allEnded || told ? JobPod.Activity.STOPPING : JobPod.Activity.ACTIVE;
  }

  private @Nullable Instant agentStarted() {
    if (main.getRunning() != null) {
      return time(main.getRunning().getStartedAt());
    }
    return main.getTerminated() == null ? null : time(main.getTerminated().getStartedAt());
  }

  private JobPod.@Nullable Exit exit() {
    ContainerStateTerminated end = main.getTerminated();
    if (end == null || vanished(end)) {
      return null;
    }
    int code = end.getExitCode();
    String message = requireNonNullElse(end.getMessage(), "");
    PodOutcome outcome = PodOutcome.parse(message).orElse(null);
    return new JobPod.Exit(
        code,
        code != 0 && "OOMKilled".equals(end.getReason()),
        outcome,
        outcome == null ? message.strip() : "");
  }

  private List<JobPod.ContainerEnd> endedContainers() {
    Optional<Instant> signalled = earliestSignal();
    List<JobPod.ContainerEnd> ends = new ArrayList<>();
    for (ContainerStatus container : status.getContainerStatuses()) {
      ContainerStateTerminated end = ended(container);
      if (end != null && !vanished(end)) {
        Instant finished = requireNonNullElse(time(end.getFinishedAt()), Instant.MAX);
        ends.add(
            new JobPod.ContainerEnd(
                container.getName(),
                end.getExitCode(),
                requireNonNullElse(end.getReason(), "Error"),
                signalled.filter(time -> !finished.isBefore(time)).isPresent()));
      }
    }
    return List.copyOf(ends);
  }

  /**
   * When the kubelet may first have told the containers to stop. The API does not say: each of its
   * times can be as late as the end of the grace period.
   */
  private Optional<Instant> earliestSignal() {
    Stream<String> lastEnd =
        status.getContainerStatuses().stream()
            .map(PodReading::ended)
            .filter(end -> end != null && status.getReason() != null)
            .map(ContainerStateTerminated::getFinishedAt)
            .filter(Objects::nonNull)
            .max(Comparator.comparing(Instant::parse))
            .stream();
    Stream<String> announced =
        Stream.concat(
            Stream.ofNullable(pod.getMetadata().getDeletionTimestamp()),
            disruptionTarget().map(PodCondition::getLastTransitionTime).stream());
    return Stream.concat(announced, lastEnd)
        .map(Instant::parse)
        .min(Comparator.naturalOrder())
        .map(time -> time.minus(gracePeriod()).minus(REPORT_DELAY));
  }

  /** Kueue marks the pods that it preempts with a condition of its own. */
  private Optional<PodCondition> disruptionTarget() {
    return condition("DisruptionTarget", "True").or(() -> condition("TerminationTarget", "True"));
  }

  private @Nullable StatusReason disruption() {
    Optional<PodCondition> target = disruptionTarget();
    boolean deleted = pod.isMarkedForDeletion();
    boolean failed = "Failed".equals(status.getPhase());
    // An eviction can be announced and then called off, so the condition alone is no evidence.
    if (target.isPresent() && (deleted || failed || main.getTerminated() != null)) {
      return new StatusReason(
          Reason.PodDisrupted,
          "was disrupted (" + target.get().getReason() + "): " + target.get().getMessage());
    }
    if (deleted) {
      return DELETED;
    }
    if (fault() != null) {
      return null;
    }
    if (failed && status.getReason() != null) {
      return new StatusReason(
          Reason.PodDisrupted,
          "was ended by its node (" + status.getReason() + "): " + status.getMessage());
    }
    boolean vanished =
        (main.getTerminated() != null && vanished(main.getTerminated()))
            || (failed && main.getTerminated() == null)
            || (failed
                && status.getContainerStatuses().stream()
                    .map(PodReading::ended)
                    .anyMatch(end -> end != null && vanished(end)));
    return vanished
        ? new StatusReason(Reason.PodDisrupted, "lost its container, as when a node restarts")
        : null;
  }

  private @Nullable StatusReason fault() {
    String message = requireNonNullElse(status.getMessage(), "");
    if ("Evicted".equals(status.getReason()) && KubernetesMessages.isOwnDiskLimit(message)) {
      return new StatusReason(
          Reason.OutOfDisk, "ran out of its own disk space: " + message.strip());
    }
    if ("DeadlineExceeded".equals(status.getReason())) {
      return new StatusReason(
          Reason.PodDeadlineExceeded, "outlived the template's activeDeadlineSeconds");
    }
    for (ContainerStatus init : status.getInitContainerStatuses()) {
      ContainerStateTerminated end = ended(init);
      if (end != null && end.getExitCode() != 0 && !vanished(end) && !isSidecar(init.getName())) {
        String why =
            requireNonNullElse(end.getMessage(), requireNonNullElse(end.getReason(), "")).strip();
        return new StatusReason(
            Reason.InitContainerFailed,
            "could not start: init container %s ended with status %d: %s"
                .formatted(init.getName(), end.getExitCode(), why));
      }
    }
    return null;
  }

  private @Nullable StatusReason obstacle() {
    Optional<PodCondition> unplaced = condition("PodScheduled", "False");
    if (unplaced.isPresent()) {
      String message = requireNonNullElse(unplaced.get().getMessage(), "no node is free");
      return "SchedulingGated".equals(unplaced.get().getReason())
          ? KueueMarks.obstacle(pod).orElseGet(() -> new StatusReason(Reason.Queued, message))
          : new StatusReason(Reason.Unschedulable, message);
    }
    for (List<ContainerStatus> containers :
        List.of(status.getInitContainerStatuses(), status.getContainerStatuses())) {
      for (ContainerStatus container : containers) {
        ContainerStateWaiting wait =
            container.getState() == null ? null : container.getState().getWaiting();
        if (wait != null
            && wait.getReason() != null
            && !ORDINARY_WAITS.contains(wait.getReason())) {
          String why = requireNonNullElse(wait.getMessage(), wait.getReason());
          return IMAGE_WAITS.contains(wait.getReason())
              ? new StatusReason(
                  Reason.ImageUnavailable,
                  "cannot pull the image " + container.getImage() + ": " + why)
              : new StatusReason(
                  Reason.ContainerCannotStart,
                  "cannot start container " + container.getName() + ": " + why);
        }
      }
    }
    return null;
  }

  private boolean isSidecar(String initName) {
    return pod.getSpec().getInitContainers().stream()
        .anyMatch(init -> initName.equals(init.getName()) && PodDemand.isSidecar(init));
  }

  private Optional<PodCondition> condition(String type, String value) {
    return status.getConditions().stream()
        .filter(
            condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
        .findFirst();
  }

  private static boolean vanished(ContainerStateTerminated end) {
    return VANISHED.contains(String.valueOf(end.getReason()));
  }

  private static @Nullable ContainerStateTerminated ended(ContainerStatus container) {
    return container.getState() == null ? null : container.getState().getTerminated();
  }

  static @Nullable Instant time(@Nullable String text) {
    return text == null ? null : Instant.parse(text);
  }
}

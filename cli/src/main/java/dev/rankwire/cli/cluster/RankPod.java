package dev.rankwire.cli.cluster;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.RankEnvironment;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pod of a job, read for what a user wants to know of it. */
public record RankPod(Pod pod, int ranksPerPod) {
  public String name() {
    return pod.getMetadata().getName();
  }

  public int index() {
    return number(PodLabels.INDEX);
  }

  /** The one that created it. */
  public int attempt() {
    return number(PodLabels.ATTEMPT);
  }

  public int firstRank() {
    return index() * ranksPerPod;
  }

  public List<Integer> ranks() {
    return IntStream.range(firstRank(), firstRank() + ranksPerPod).boxed().toList();
  }

  public @Nullable String node() {
    return pod.getSpec().getNodeName();
  }

  /** The one that runs the ranks. */
  public Container container() {
    String name = pod.getMetadata().getAnnotations().get(PodLabels.MAIN_CONTAINER);
    List<Container> all = pod.getSpec().getContainers();
    return all.stream()
        .filter(each -> each.getName().equals(name))
        .findFirst()
        .orElse(all.getFirst());
  }

  public boolean tagsOutput() {
    return isSet(RankEnvironment.TAG_OUTPUT);
  }

  /** Whether later attempts may have run in it too. */
  public boolean restartsInPlace() {
    return isSet(AgentContract.IN_PLACE);
  }

  private boolean isSet(String name) {
    return container().getEnv().stream()
        .anyMatch(
            variable ->
                name.equals(variable.getName()) && Boolean.parseBoolean(variable.getValue()));
  }

  public boolean isRunning() {
    return mainState().getRunning() != null;
  }

  public boolean hasEnded() {
    return mainState().getTerminated() != null;
  }

  public boolean hasLog() {
    return isRunning() || hasEnded();
  }

  /** In a word or two, much as {@code kubectl get pods} has it. */
  public String state() {
    ContainerState state = mainState();
    if (state.getTerminated() != null) {
      int status = state.getTerminated().getExitCode();
      return status == 0
          ? stateAfterTheRanks()
          : state.getTerminated().getReason() + " (" + status + ")";
    } else if (pod.isMarkedForDeletion()) {
      return "Terminating";
    } else if (state.getRunning() != null) {
      return "Running";
    } else if (node() == null) {
      return "Unscheduled";
    }
    return Stream.concat(
            pod.getStatus().getInitContainerStatuses().stream().map(ContainerStatus::getState),
            Stream.of(state))
        .filter(each -> each != null && each.getWaiting() != null)
        .map(each -> each.getWaiting().getReason())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("Pending");
  }

  /** The first of the other containers that has not completed speaks for the pod. */
  private String stateAfterTheRanks() {
    for (ContainerStatus other : pod.getStatus().getContainerStatuses()) {
      ContainerStateTerminated end =
          other.getState() == null ? null : other.getState().getTerminated();
      if (end == null) {
        return "Running (" + other.getName() + ")";
      } else if (end.getExitCode() != 0) {
        return "%s (%s: %d)".formatted(end.getReason(), other.getName(), end.getExitCode());
      }
    }
    return "Completed";
  }

  private ContainerState mainState() {
    String name = container().getName();
    return pod.getStatus().getContainerStatuses().stream()
        .filter(status -> name.equals(status.getName()) && status.getState() != null)
        .map(ContainerStatus::getState)
        .findFirst()
        .orElseGet(ContainerState::new);
  }

  private int number(String label) {
    String text = pod.getMetadata().getLabels().getOrDefault(label, "");
    return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
  }
}

package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code status.attempt}. It is written before any of the attempt's pods exists. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record AttemptStatus(
    @JsonPropertyDescription("Counts from 1 over the job's whole life, across runs.") int number,
    @JsonPropertyDescription("How far the attempt has come.") Stage stage,
    @JsonPropertyDescription("When it reached that stage.") String since,
    @JsonPropertyDescription("Whether its pods ask for the resources and networks of spec.rdma.")
        boolean rdma,
    @JsonPropertyDescription(
            "Why it uses TCP although RDMA was preferred, and the ranks' other warnings.")
        List<String> warnings,
    @JsonPropertyDescription(
            "For a Kubeflow job: whether its workers' names have a suffix, because a pod of an"
                + " earlier attempt holds the plain name.")
        boolean suffixedNames,
    @JsonPropertyDescription(
            "What the operator must know of its pods even if they are removed. Ranks start only"
                + " once this is written.")
        @Nullable Placement placement,
    @JsonPropertyDescription("Its pods that were removed before it was known to have stopped.")
        @Nullable RemovedPods removedPods,
    @JsonPropertyDescription(
            "The time by which it must have stopped. It is absent until there is evidence, and the"
                + " next attempt waits for it.")
        @Nullable String stoppedBy,
    @JsonPropertyDescription(
            "Which pods are its own, in a job with minPods or with restartStrategy: InPlace.")
        @Nullable PodSetStatus podSet) {

  /** Written when all pods have a node. The spec may change later, with {@code spec.runId}. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Placement(
      @JsonPropertyDescription("The number of pods.") int pods,
      @JsonPropertyDescription("The nodes of the first " + Placement.MAX_NODES + " pods, by index.")
          List<String> nodes,
      @JsonPropertyDescription("The longest terminationGracePeriodSeconds among the pods.")
          long gracePeriodSeconds,
      @JsonPropertyDescription("The template's ordinary containers, other than the ranks' own.")
          List<String> otherContainers,
      @JsonPropertyDescription("The same for pod 0, if its template has others.")
          @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable List<String> leaderContainers) {
    public static final int MAX_NODES = 16;

    public List<String> otherContainersOf(int podIndex) {
      return podIndex == 0 && leaderContainers != null ? leaderContainers : otherContainers;
    }
  }

  /** A kubelet may go on running a pod that has left the API. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record RemovedPods(
      @JsonPropertyDescription("How many.") int count,
      @JsonPropertyDescription("When the operator noticed the latest removal.") String since) {}

  /** Stages only advance. The constants are spelt as in the status. */
  public enum Stage {
    /** Not all pods have been seen yet: the only stage in which pods are created. */
    Creating,
    Scheduling,
    Starting,
    Running,
    /** A pod has ended, and the others have yet to tell their side. */
    Ending,
    Ended
  }

  /** An attempt whose pods have yet to be created. */
  public static AttemptStatus opened(
      int number, Instant now, boolean rdma, List<String> warnings, boolean suffixedNames) {
    return new AttemptStatus(
        number,
        Stage.Creating,
        now.toString(),
        rdma,
        warnings,
        suffixedNames,
        null,
        null,
        null,
        null);
  }

  public AttemptStatus reaching(Stage next, Instant now) {
    return next.compareTo(stage) <= 0
        ? this
        : new AttemptStatus(
            number,
            next,
            now.toString(),
            rdma,
            warnings,
            suffixedNames,
            placement,
            removedPods,
            stoppedBy,
            podSet);
  }

  public AttemptStatus withWarnings(List<String> all) {
    return new AttemptStatus(
        number, stage, since, rdma, all, suffixedNames, placement, removedPods, stoppedBy, podSet);
  }

  public AttemptStatus withPlacement(Placement placed) {
    return new AttemptStatus(
        number,
        stage,
        since,
        rdma,
        warnings,
        suffixedNames,
        placed,
        removedPods,
        stoppedBy,
        podSet);
  }

  public AttemptStatus withRemovedPods(RemovedPods removed) {
    return new AttemptStatus(
        number, stage, since, rdma, warnings, suffixedNames, placement, removed, stoppedBy, podSet);
  }

  public AttemptStatus withPodSet(PodSetStatus pods) {
    return new AttemptStatus(
        number,
        stage,
        since,
        rdma,
        warnings,
        suffixedNames,
        placement,
        removedPods,
        stoppedBy,
        pods);
  }

  /** The earliest of the times that evidence has given holds. */
  public AttemptStatus stoppingBy(Instant time) {
    return hasStopped(time)
        ? this
        : new AttemptStatus(
            number,
            stage,
            since,
            rdma,
            warnings,
            suffixedNames,
            placement,
            removedPods,
            time.toString(),
            podSet);
  }

  public boolean hasStopped(Instant now) {
    return stoppedBy != null && !now.isBefore(Instant.parse(stoppedBy));
  }

  /** Whether its pods may run, and its credential is good. */
  public boolean live() {
    return stage != Stage.Ended;
  }

  /** The attempt that created, or is to create, its pod with this index. */
  public int creatorOf(int index) {
    return podSet == null ? number : podSet.creatorOf(index);
  }

  /** Whether the pod that attempt {@code creator} made with this index is one of its own. */
  public boolean includes(int creator, int index) {
    return creator == creatorOf(index) && (podSet == null || index < podSet.count());
  }

  /** Its own number, unless it is a restart in place. */
  public int firstAttempt() {
    return podSet == null ? number : podSet.firstAttempt();
  }

  public boolean restartedInPlace() {
    return firstAttempt() < number;
  }

  /** Whether it has ended, and its sound pods wait for the next attempt. */
  public boolean keepsPods() {
    return podSet != null && podSet.kept();
  }

  /** How many pods it has, in a job whose spec asks for so many. */
  public int podCount(int specified) {
    return podSet == null ? specified : podSet.count();
  }
}

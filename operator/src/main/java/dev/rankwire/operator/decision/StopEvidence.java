package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.JobPod;
import dev.rankwire.operator.pod.NodeReading;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the time by which an ended attempt must have stopped, and writes it to {@code
 * status.attempt.stoppedBy}. Neither a lost node nor a pod's removal from the API is evidence.
 */
public final class StopEvidence {
  static final Duration RECHECK = Duration.ofSeconds(5);

  /** For an agent to notice a silence that it counts in steps, and to kill its ranks. */
  private static final Duration MARGIN = Duration.ofSeconds(10);

  /** A kubelet can stand still for almost this long, and its node stay ready. */
  private static final Duration UNNOTICED_PAUSE = Duration.ofSeconds(60);

  /**
   * What is known of one of the attempt's pods, which may have left the API.
   *
   * @param over whether all of it has stopped
   * @param ranksOver whether its ranks have
   * @param onlyRanks whether nothing else of the job's can be running there
   * @param reported whether its kubelet is going to say when it has stopped
   */
  private record PodState(
      int index,
      String title,
      @Nullable String node,
      boolean over,
      boolean ranksOver,
      boolean onlyRanks,
      boolean reported) {

    boolean hasStopped() {
      return over || (ranksOver && onlyRanks);
    }
  }

  private final Observation seen;
  private final StatusDraft draft;
  private final AttemptStatus attempt;
  private final List<JobPod> pods;
  private final Duration gracePeriod;
  private final boolean ranksSucceeded;

  private StopEvidence(Observation seen, StatusDraft draft, AttemptStatus attempt) {
    this.seen = seen;
    this.draft = draft;
    this.attempt = attempt;
    pods = seen.podsOf(attempt);
    gracePeriod =
        attempt.placement() == null
            ? JobPod.longestGracePeriod(pods)
            : Duration.ofSeconds(attempt.placement().gracePeriodSeconds());
    ranksSucceeded = pods.stream().anyMatch(JobPod::reportsSuccess);
  }

  /** Whether anything of the job's may be running in this pod, given the job's latest attempt. */
  public static boolean mayRun(JobPod pod, @Nullable AttemptStatus latest, Instant now) {
    if (pod.isOver() || !pod.onLostNode()) {
      return !pod.isOver();
    }
    if (latest == null || pod.attempt() > latest.number()) {
      return !pod.onOutOfServiceNode();
    }
    return pod.isIn(latest) && !latest.hasStopped(now);
  }

  static void apply(Observation seen, StatusDraft draft) {
    AttemptStatus ended = draft.attempt;
    if (ended == null || ended.live() || ended.hasStopped(draft.now)) {
      return;
    }
    // An upgrade must not rewrite every finished job. A new run makes up for this.
    if (draft.phase.isFinal()
        && ended.placement() == null
        && seen.pods().stream().allMatch(pod -> pod.isOver() && !pod.hasFinalizer())) {
      return;
    }
    int removed = removedFrom(seen, ended).size();
    if (removed > (ended.removedPods() == null ? 0 : ended.removedPods().count())) {
      ended = ended.withRemovedPods(new AttemptStatus.RemovedPods(removed, draft.now.toString()));
    }
    StopEvidence evidence = new StopEvidence(seen, draft, ended);
    draft.attempt = evidence.stoppedBy().map(ended::stoppingBy).orElse(ended);
    if (!draft.attempt.hasStopped(draft.now)) {
      Optional.ofNullable(draft.attempt.stoppedBy()).map(Instant::parse).ifPresent(draft::watch);
      evidence.assumedStop().ifPresent(draft::watch);
      draft.watch(evidence.gracePeriodsEnd().plus(MARGIN));
      draft.recheckAt(draft.now.plus(RECHECK));
    }
  }

  /** What the next attempt waits for, unless that is only for kubelets to stop their pods. */
  static Optional<StatusReason> whatEndsTheWait(Observation seen, StatusDraft draft) {
    AttemptStatus ended = draft.attempt;
    if (ended == null || ended.hasStopped(draft.now)) {
      return Optional.empty();
    }
    StopEvidence evidence = new StopEvidence(seen, draft, ended);
    return evidence.states().stream()
        .filter(pod -> !pod.hasStopped() && !pod.reported())
        .min(Comparator.comparing(PodState::onlyRanks))
        .map(evidence::describeWait);
  }

  private Optional<Instant> stoppedBy() {
    List<PodState> states = states();
    if (states.stream().allMatch(PodState::hasStopped)
        || assumedStop().filter(draft::hasCome).isPresent()) {
      return Optional.of(draft.now);
    }
    if (states.stream().anyMatch(pod -> !pod.hasStopped() && !pod.onlyRanks())) {
      return Optional.empty();
    }
    // Every agent stops its ranks when it loses pod 0, and pod 0's when it loses any other.
    return states.stream()
        .filter(pod -> pod.over() || pod.ranksOver())
        .map(pod -> pod.index() == 0 || states.size() == 2 ? 1 : 2)
        .min(Integer::compare)
        .map(
            links ->
                draft
                    .now
                    .plus(AgentContract.POD_SILENCE.plus(MARGIN).multipliedBy(links))
                    .plus(gracePeriod));
  }

  private Optional<Instant> assumedStop() {
    return Optional.ofNullable(seen.job().lifecycle().assumeStoppedAfter())
        .map(delay -> gracePeriodsEnd().plus(delay));
  }

  private Instant gracePeriodsEnd() {
    return Instant.parse(attempt.since()).plus(gracePeriod);
  }

  private List<PodState> states() {
    return Stream.concat(
            pods.stream().map(this::stateOf),
            removedFrom(seen, attempt).stream().map(this::stateOfRemoved))
        .toList();
  }

  private PodState stateOf(JobPod pod) {
    boolean ended = pod.exit() != null;
    return new PodState(
        pod.index(),
        pod.title(),
        pod.placement() == null ? null : pod.placement().node(),
        pod.isOver() || (pod.onOutOfServiceNode() && noAgentContradicts()),
        ended || seen.server().progress().hasStopped(pod.index()),
        (ended || !mayBeInEntrypoint(pod.index()))
            && seen.otherContainersOf(attempt, pod.index()).stream()
                .allMatch(name -> pod.endOf(name).isPresent()),
        !pod.onLostNode());
  }

  private PodState stateOfRemoved(int index) {
    List<String> nodes = requireNonNull(attempt.placement()).nodes();
    boolean ranksOver = seen.server().progress().hasStopped(index);
    if (index >= nodes.size()) {
      // No evidence about its other containers can ever come.
      return new PodState(
          index, "the removed pod with index " + index, null, false, ranksOver, true, false);
    }
    String node = nodes.get(index);
    return new PodState(
        index,
        "the removed pod with index " + index + " on node " + node,
        node,
        runsNoRemovedPod(node) && noAgentContradicts(),
        ranksOver,
        !mayBeInEntrypoint(index) && seen.otherContainersOf(attempt, index).isEmpty(),
        false);
  }

  private boolean mayBeInEntrypoint(int index) {
    return ranksSucceeded && seen.outlastsAgent(index);
  }

  /** A kubelet that works kills the pods that have left the API. */
  private boolean runsNoRemovedPod(String name) {
    Node node =
        seen.cluster().nodes().stream()
            .filter(candidate -> name.equals(candidate.getMetadata().getName()))
            .findFirst()
            .orElse(null);
    if (node == null || NodeReading.state(node, draft.now) == JobPod.NodeState.OUT_OF_SERVICE) {
      return true;
    }
    Instant removed = Instant.parse(requireNonNull(attempt.removedPods()).since());
    return NodeReading.readyAfter(node, removed).compareTo(UNNOTICED_PAUSE.plus(gracePeriod)) > 0;
  }

  /**
   * An agent that is connected has been told to stop, and has its grace period whatever its node.
   */
  private boolean noAgentContradicts() {
    return seen.server().progress().connectedPods() == 0
        || draft.hasCome(gracePeriodsEnd().plus(MARGIN));
  }

  private static List<Integer> removedFrom(Observation seen, AttemptStatus attempt) {
    return attempt.placement() == null
        ? List.of()
        : seen.absentFrom(attempt, attempt.placement().pods());
  }

  private StatusReason describeWait(PodState pod) {
    if (attempt.stoppedBy() != null) {
      return new StatusReason(
          Reason.OldPodsStopping,
          "waiting until %s, by when %s must have stopped itself"
              .formatted(attempt.stoppedBy(), pod.title()));
    }
    String node = requireNonNullElse(pod.node(), "NODE");
    String field = seen.job().fields().assumeStoppedAfter();
    String risk =
        field == null
            ? ""
            : assumedStop()
                .map(time -> " Otherwise it starts at %s, as %s allows.".formatted(time, field))
                .orElse(" To risk two attempts at once instead, set " + field + ".");
    return new StatusReason(
        Reason.StopUnconfirmed,
        ("attempt %d may still be running: nothing shows that %s has stopped. The next attempt"
                + " starts when that node's kubelet reports again. If the node is switched off,"
                + " delete it (kubectl delete node %s) or give it the out-of-service taint (kubectl"
                + " taint node %s %s=nodeshutdown:NoExecute).%s")
            .formatted(
                attempt.number(), pod.title(), node, node, NodeReading.OUT_OF_SERVICE_TAINT, risk));
  }
}

package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.PodSetStatus;
import dev.rankwire.operator.pod.JobPod;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * {@code restartStrategy: InPlace}: keeps an ended attempt's sound pods for the next. A pod is
 * taken over only on its agent's word that nothing of the ended attempt runs there. So it goes
 * through every attempt in turn, and the evidence about the latest covers all earlier ones.
 */
final class InPlaceRestart {
  /** Beyond the grace period: for an agent to kill what is left, and to find a new server. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

  private InPlaceRestart() {}

  /** For an attempt that has just ended, and that another is to follow. */
  static void keepPods(Observation seen, StatusDraft draft) {
    draft.keepPods(
        seen.job().lifecycle().restartsInPlace()
            && !soundPods(seen, requireNonNull(draft.attempt)).isEmpty());
  }

  /** Lets the kept pods go if the next attempt cannot run in them after all. */
  static void apply(Observation seen, StatusDraft draft) {
    AttemptStatus ended = draft.attempt;
    if (ended == null || !ended.keepsPods()) {
      return;
    }
    keepPods(seen, draft);
    List<JobPod> sound = soundPods(seen, ended);
    if (sound.stream().anyMatch(pod -> !seen.awaitsRestart(ended, pod))) {
      Instant deadline =
          Collections.max(List.of(Instant.parse(ended.since()), seen.server().since()))
              .plus(JobPod.longestGracePeriod(sound))
              .plus(ANSWER_TIMEOUT);
      draft.watch(deadline);
      if (draft.hasCome(deadline)) {
        draft.keepPods(false);
      }
    }
  }

  /** Whether this pod is left running for the next attempt. */
  static boolean holds(Observation seen, StatusDraft draft, JobPod pod) {
    AttemptStatus ended = draft.attempt;
    return ended != null && ended.keepsPods() && pod.isIn(ended) && isSound(seen, ended, pod);
  }

  /** Whether it is also ready for that attempt. */
  static boolean isReady(Observation seen, StatusDraft draft, JobPod pod) {
    return holds(seen, draft, pod) && seen.awaitsRestart(requireNonNull(draft.attempt), pod);
  }

  /**
   * Opens attempt {@code number} in the kept pods, all of which are ready, or else lets them go.
   */
  static void open(Observation seen, StatusDraft draft, int number) {
    AttemptStatus ended = requireNonNull(draft.attempt);
    BitSet kept = new BitSet();
    soundPods(seen, ended).forEach(pod -> kept.set(pod.index()));
    int count = AttemptSize.next(seen, draft, ended.rdma(), kept.cardinality());
    PodSetStatus pods = requireNonNull(ended.podSet()).restarted(number, count, kept::get);
    if (number != ended.number() + 1 || pods.added().size() > PodSetStatus.MAX_ADDED) {
      draft.keepPods(false);
      draft.recheckAt(draft.now);
      return;
    }
    List<String> warnings = ended.rdma() ? List.of() : RdmaChoice.of(seen).warnings();
    draft.open(
        AttemptStatus.opened(number, draft.now, ended.rdma(), warnings, false).withPodSet(pods));
    // With no pod to replace, the ranks then need no further write.
    PlacementRecord.apply(seen, draft);
  }

  private static List<JobPod> soundPods(Observation seen, AttemptStatus ended) {
    return seen.podsOf(ended).stream().filter(pod -> isSound(seen, ended, pod)).toList();
  }

  /** An agent's word can come before its kubelet's report that it has started. */
  private static boolean isSound(Observation seen, AttemptStatus ended, JobPod pod) {
    return (pod.agentStarted() != null || seen.awaitsRestart(ended, pod))
        && pod.activity() == JobPod.Activity.ACTIVE
        && pod.hasFinalizer()
        && pod.exit() == null
        && pod.disruption() == null
        && pod.fault() == null
        && !pod.onLostNode();
  }
}

package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.operator.pod.JobPod;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Writes {@code status.attempt.placement}. The PMI server lets ranks start only once it is written,
 * so a pod that leaves the API before then has run none.
 */
final class PlacementRecord {
  private PlacementRecord() {}

  static void apply(Observation seen, StatusDraft draft) {
    AttemptStatus attempt = draft.liveAttempt();
    if (attempt == null || attempt.placement() != null) {
      return;
    }
    List<JobPod> pods = seen.podsOf(attempt);
    if (pods.isEmpty()
        || !seen.absentFrom(attempt).isEmpty()
        || pods.stream().anyMatch(pod -> pod.placement() == null)) {
      return;
    }
    SortedMap<Integer, String> nodes = new TreeMap<>();
    pods.forEach(pod -> nodes.put(pod.index(), requireNonNull(pod.placement()).node()));
    List<String> leaders = seen.job().otherContainers(0);
    List<String> others = seen.job().awaitsPod(1) ? seen.job().otherContainers(1) : leaders;
    draft.attempt =
        attempt.withPlacement(
            new AttemptStatus.Placement(
                attempt.podCount(seen.job().podCount()),
                List.copyOf(nodes.headMap(AttemptStatus.Placement.MAX_NODES).values()),
                JobPod.longestGracePeriod(pods).toSeconds(),
                others,
                leaders.equals(others) ? null : leaders));
  }
}

package dev.rankwire.operator.decision;

import dev.rankwire.crds.AttemptStatus;
import java.util.List;

/**
 * {@code spec.scheduling.topologyKey}. The first pod's node chooses the domain for all, and the
 * scheduler would choose one that is too small again for every new attempt.
 */
public final class TopologyDomains {
  /** Each is written into every pod. */
  private static final int MAX_DOMAINS = 256;

  private TopologyDomains() {}

  /** None if no domain is large enough, so that an autoscaler may grow any of them. */
  public static List<String> domainsToAvoid(Observation seen, AttemptStatus attempt) {
    if (seen.job().scheduling().topologyKey() == null) {
      return List.of();
    }
    Capacity capacity = Capacity.of(seen, seen.jobAsIn(attempt), attempt.rdma());
    return capacity.holdsJob()
        ? capacity.tooSmall().stream().limit(MAX_DOMAINS).toList()
        : List.of();
  }
}

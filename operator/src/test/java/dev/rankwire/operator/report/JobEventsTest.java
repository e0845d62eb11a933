package dev.rankwire.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.pod.StatusReason;
import dev.rankwire.pmi.protocol.Reports;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobEventsTest {
  private static MpiJobStatus status(int attempt, String warnings) {
    return Jobs.YAML.unmarshal(
        "phase: Running\nreason: RanksStarted\nattempt: {number: %d, warnings: [%s]}"
            .formatted(attempt, warnings),
        MpiJobStatus.class);
  }

  private static List<Reason> reasonsBetween(MpiJobStatus before, MpiJobStatus after) {
    return JobEvents.between(before, after).stream().map(StatusReason::reason).toList();
  }

  @Test
  void theOperatorsOwnFallbackIsReportedOnceForEachAttempt() {
    assertThat(reasonsBetween(status(1, "few"), status(2, "few")))
        .containsExactly(Reason.RdmaFallback);
    assertThat(reasonsBetween(status(2, "few"), status(2, "few"))).isEmpty();
  }

  @Test
  void aRanksWarningIsNoFallbackJustBecauseItMentionsTcp() {
    String warnings = "'rank 1: a TCP peer is slow', 'rank 0: " + Reports.RDMA_FALLBACK + "no GID'";

    assertThat(reasonsBetween(status(1, ""), status(1, warnings)))
        .containsExactly(Reason.RankWarning, Reason.RdmaFallback);
  }
}

package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.util.List;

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
        List<String> warnings) {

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

  public AttemptStatus reaching(Stage next, Instant now) {
    return next.compareTo(stage) <= 0
        ? this
        : new AttemptStatus(number, next, now.toString(), rdma, warnings);
  }

  public AttemptStatus withWarnings(List<String> all) {
    return new AttemptStatus(number, stage, since, rdma, all);
  }

  /** Whether its pods may run, and its credential is good. */
  public boolean live() {
    return stage != Stage.Ended;
  }
}

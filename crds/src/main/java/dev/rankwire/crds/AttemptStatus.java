package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** {@code status.attempt}. It is written before any of the attempt's pods exists. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record AttemptStatus(
    @JsonPropertyDescription("Counts from 1 over the job's whole life, across runs.") int number,
    @JsonPropertyDescription("How far the attempt has come.") Stage stage,
    @JsonPropertyDescription("When it reached that stage.") String since,
    @JsonPropertyDescription("Whether its pods ask for RDMA devices.") boolean rdma,
    @JsonPropertyDescription("Why the attempt uses TCP although RDMA was preferred.")
        @Nullable String fallback) {

  /** Stages only advance. The constants are spelt as in the status. */
  public enum Stage {
    /** Not all pods have been seen yet: the only stage in which pods are created. */
    Creating,
    Scheduling,
    Starting,
    Running,
    Ended
  }

  public AttemptStatus reaching(Stage next, Instant now) {
    return next.compareTo(stage) <= 0
        ? this
        : new AttemptStatus(number, next, now.toString(), rdma, fallback);
  }

  public AttemptStatus fallingBack(String why) {
    return new AttemptStatus(number, stage, since, rdma, why);
  }
}

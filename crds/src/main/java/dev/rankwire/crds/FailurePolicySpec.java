package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code spec.failurePolicy}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record FailurePolicySpec(
    @JsonPropertyDescription(
            "New attempts after disruptions: evictions, preemptions, deleted pods and lost nodes.")
        @Default("" + FailurePolicySpec.DEFAULT_MAX_DISRUPTIONS)
        @Min(0)
        @Max(1_000_000)
        @Nullable Integer maxDisruptions,
    @JsonPropertyDescription(
            "Actions by the exit code of the first rank to fail. The first match wins.")
        @Size(max = 32)
        @Nullable List<Rule> rules,
    @JsonPropertyDescription(
            "EndAttempt stops all ranks when one dies. With Continue the survivors get a"
                + " process-failure error, and the job succeeds if they do.")
        @Default("EndAttempt")
        @Nullable OnRankFailure onRankFailure,
    @JsonPropertyDescription(
            "Starts the next attempt this long after the last one's grace period, even with no"
                + " evidence that it has stopped. Two attempts may then run at once.")
        @Min(0)
        @Max(MpiJobSpec.MAX_SECONDS)
        @Nullable Integer assumeStoppedAfterSeconds,
    @JsonPropertyDescription(
            "Recreate gives each attempt new pods. InPlace starts the ranks again in the same"
                + " pods, and replaces only those that are lost.")
        @Default("Recreate")
        @Nullable RestartStrategy restartStrategy) {

  public static final int DEFAULT_MAX_DISRUPTIONS = 10;

  /** What to do about some exit codes. */
  public record Rule(
      @JsonPropertyDescription(
              "FailJob ignores backoffLimit. Restart counts against maxDisruptions instead.")
          @Required
          Action action,
      @JsonPropertyDescription("Exit codes. A rank killed by signal N has 128 + N.")
          @Required
          @Size(min = 1, max = 255)
          List<Integer> exitCodes) {}

  /** What a rank's death does to the others. The constants are spelt as in a manifest. */
  public enum OnRankFailure {
    EndAttempt,
    Continue
  }

  /** Which pods a restart runs in. The constants are spelt as in a manifest. */
  public enum RestartStrategy {
    Recreate,
    InPlace
  }

  /** The constants are spelt as in a manifest. */
  public enum Action {
    FailJob,
    Restart
  }
}

package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** An entry of {@code status.endedAttempts}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record EndedAttempt(
    @JsonPropertyDescription(
            "The attempt's number, as in the label rankwire.dev/attempt of the pods that it created.")
        int number,
    @JsonPropertyDescription("When it ended.") String endTime,
    @JsonPropertyDescription("Why it ended, in one word.") String reason,
    @JsonPropertyDescription("Why it ended.") String message,
    @JsonPropertyDescription("The pod whose failure ended it, if one did.") @Nullable String pod,
    @JsonPropertyDescription("Whether the operator keeps its pods, stopped, for their logs.")
        boolean logsKept,
    @JsonPropertyDescription("For a restart in place: the attempt whose pods it went on with.")
        @Nullable Integer firstAttempt) {

  /** The length of {@code status.endedAttempts}. */
  public static final int MAX_LISTED = 16;

  /** How many failed attempts keep their logs, besides the first. */
  public static final int LATEST_WITH_LOGS = 3;

  public EndedAttempt withoutLogs() {
    return new EndedAttempt(number, endTime, reason, message, pod, false, firstAttempt);
  }

  /** Whether the pods that attempt {@code creator} made may have this attempt's output. */
  public boolean usedPodsOf(int creator) {
    return creator <= number && creator >= (firstAttempt == null ? number : firstAttempt);
  }
}

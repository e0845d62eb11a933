package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that the operator knows about a job. Times are RFC 3339, in whole seconds. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record MpiJobStatus(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Default("-1")
        long observedGeneration,
    @JsonPropertyDescription("Where the job stands.") @Nullable Phase phase,
    @JsonPropertyDescription("Why the job is in this phase, in one word.") @Nullable String reason,
    @JsonPropertyDescription("Why the job is in this phase, or what it waits for.")
        @Nullable String message,
    @JsonPropertyDescription("The spec.runId of the run that this status describes.")
        @Nullable String runId,
    @JsonPropertyDescription("The number of ranks.") int ranks,
    @JsonPropertyDescription("New attempts in this run after a failure or a disruption.")
        int restarts,
    @JsonPropertyDescription("How many of the restarts count against failurePolicy.maxDisruptions.")
        int disruptions,
    @JsonPropertyDescription(
            "The transports that the ranks chose; external for another MPI library.")
        @Nullable List<String> transports,
    @JsonPropertyDescription(
            "When the run started, moved later by each time that it was suspended or queued.")
        @Nullable String startTime,
    @JsonPropertyDescription("Since when the job has been suspended.") @Nullable String suspendTime,
    @JsonPropertyDescription("When the run succeeded or failed.") @Nullable String completionTime,
    @JsonPropertyDescription("The earliest time for the next attempt.") @Nullable String retryTime,
    @JsonPropertyDescription("The latest attempt: one set of the job's pods.")
        @Nullable AttemptStatus attempt,
    @JsonPropertyDescription("The first failure of the latest attempt that failed.")
        @Nullable FailureStatus failure,
    @JsonPropertyDescription(
            "Why this run's attempts ended, oldest first. At most "
                + EndedAttempt.MAX_LISTED
                + " are listed: the first, those whose logs are kept, and the latest.")
        @Nullable List<EndedAttempt> endedAttempts,
    @JsonPropertyDescription(
            "Running, Suspended, Succeeded, Failed, Reconciling (neither finished nor suspended) and"
                + " Stalled (failed).")
        @Nullable List<Condition> conditions,
    @JsonPropertyDescription(
            "Until the first attempt: the image with Rankwire in it, for pods that work beside the"
                + " job, such as those that keep the files of rankwire submit.")
        @Nullable DistributionStatus distribution,
    @JsonPropertyDescription(
            "Since when the job has waited in a queue, or behind a scheduling gate.")
        @Nullable String queuedTime,
    @JsonPropertyDescription("The run's place in Kueue, if it has one.")
        @Nullable QueueStatus queue) {}

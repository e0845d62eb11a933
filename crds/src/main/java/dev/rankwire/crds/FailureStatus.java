package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** {@code status.failure}: what ended an attempt, and where. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record FailureStatus(
    @JsonPropertyDescription("The kind of failure, in one word.") String reason,
    @JsonPropertyDescription("What happened, and where.") String message,
    @Nullable Integer rank,
    @Nullable String pod,
    @Nullable String node,
    @Nullable Integer exitCode,
    @JsonPropertyDescription("The last lines of the failed rank's output.")
        @Nullable String output) {}

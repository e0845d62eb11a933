package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** {@code status.queue}. It is written before the Workload exists. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record QueueStatus(
    @JsonPropertyDescription("The LocalQueue.") String name,
    @JsonPropertyDescription("The Workload that stands for the whole run.") String workload,
    @JsonPropertyDescription("How many attempts the queue has ended. They are not restarts.")
        int evictions) {}

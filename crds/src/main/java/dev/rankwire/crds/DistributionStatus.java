package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where pods get Rankwire. Users cannot read the operator's settings, so a job tells them. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record DistributionStatus(
    @JsonPropertyDescription("The chart's distribution.image.") String image,
    @JsonPropertyDescription("When nodes pull it.") String pullPolicy,
    @JsonPropertyDescription("The Secrets in the job's namespace with which they pull it.")
        @Nullable List<String> pullSecrets) {}

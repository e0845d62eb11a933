package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status of a Kubeflow job: only the fields that Kubeflow's CRD keeps. Times are RFC 3339. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record KubeflowStatus(
    @JsonPropertyDescription(
            "Created, Running, Suspended, Succeeded and Failed. The last is the job's state.")
        @Nullable List<JobCondition> conditions,
    @JsonPropertyDescription("Counts of pods, under the keys Launcher and Worker.")
        @Nullable Map<String, ReplicaStatus> replicaStatuses,
    @JsonPropertyDescription("When the job started, or was last resumed.")
        @Nullable String startTime,
    @JsonPropertyDescription("When the job succeeded or failed.") @Nullable String completionTime) {

  public static final KubeflowStatus NONE = new KubeflowStatus(null, null, null, null);

  /** One condition of the job. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record JobCondition(
      @Required String type,
      @Required String status,
      @Nullable String reason,
      @Nullable String message,
      @Nullable String lastUpdateTime,
      @Nullable String lastTransitionTime) {}

  /** A count of zero is left out, as Kubeflow leaves it out. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record ReplicaStatus(int active, int succeeded, int failed) {}

  public Optional<JobCondition> condition(String type) {
    return Stream.ofNullable(conditions)
        .flatMap(List::stream)
        .filter(condition -> type.equals(condition.type()))
        .findFirst();
  }

  public boolean holds(String type) {
    return condition(type).filter(condition -> "True".equals(condition.status())).isPresent();
  }
}

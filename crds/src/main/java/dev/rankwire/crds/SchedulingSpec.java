package dev.rankwire.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** {@code spec.scheduling}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record SchedulingSpec(
    @JsonPropertyDescription("The gang scheduler that gets a PodGroup for each attempt.")
        @Nullable Gang gang,
    @JsonPropertyDescription(
            "A node label. All pods go to nodes that share one value of it: the one where the first"
                + " pod lands.")
        @Size(min = 1, max = 317)
        @Nullable String topologyKey,
    @JsonPropertyDescription("Puts each pod on a node of its own.") @Default("false")
        @Nullable Boolean onePodPerNode) {

  public static final SchedulingSpec UNSET = new SchedulingSpec(null, null, null);

  /** The constants are spelt as in a manifest. */
  public enum Gang {
    Volcano,
    SchedulerPlugins;

    /** The name that its own chart gives the scheduler. */
    public String schedulerName() {
      return switch (this) {
        case Volcano -> "volcano";
        case SchedulerPlugins -> "scheduler-plugins-scheduler";
      };
    }
  }

  @Override
  public Boolean onePodPerNode() {
    return requireNonNullElse(onePodPerNode, false);
  }
}

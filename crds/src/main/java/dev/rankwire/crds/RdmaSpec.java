package dev.rankwire.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code spec.rdma}, and the shape of the chart's {@code rdma.defaults}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RdmaSpec(
    @JsonPropertyDescription(
            "Required never falls back. Preferred uses RDMA if the nodes that the job may use could hold it when empty, else TCP.")
        @Default("Preferred")
        @Nullable RdmaMode mode,
    @JsonPropertyDescription("Extended resources for each pod. Default: the chart's rdma.defaults.")
        @Size(max = 64)
        @Nullable Map<String, Long> resources,
    @JsonPropertyDescription(
            "Multus networks, as [namespace/]name. Default: the chart's rdma.defaults.")
        @Size(max = 64)
        @Nullable List<String> networks,
    @JsonPropertyDescription("The RoCE traffic class. Default: the chart's rdma.defaults.")
        @Min(0)
        @Max(255)
        @Nullable Integer trafficClass) {

  public static final RdmaSpec UNSET = new RdmaSpec(null, null, null, null);

  @Override
  public RdmaMode mode() {
    return requireNonNullElse(mode, RdmaMode.Preferred);
  }

  /** Takes each field that is absent here from {@code defaults}. An empty one is not absent. */
  public RdmaSpec orElse(RdmaSpec defaults) {
    return new RdmaSpec(
        mode,
        resources != null ? resources : defaults.resources,
        networks != null ? networks : defaults.networks,
        trafficClass != null ? trafficClass : defaults.trafficClass);
  }
}

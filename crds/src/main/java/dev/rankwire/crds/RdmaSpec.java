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
            "ResourceClaimTemplates in the job's namespace. Each pod gets a claim from each. Default: the chart's rdma.defaults.")
        @Size(max = 64)
        @Nullable List<String> resourceClaimTemplates,
    @JsonPropertyDescription(
            "Multus networks, as [namespace/]name. Default: the chart's rdma.defaults.")
        @Size(max = 64)
        @Nullable List<String> networks,
    @JsonPropertyDescription("The RoCE traffic class. Default: the chart's rdma.defaults.")
        @Min(0)
        @Max(255)
        @Nullable Integer trafficClass) {

  public static final RdmaSpec UNSET = new RdmaSpec(null, null, null, null, null);

  @Override
  public RdmaMode mode() {
    return requireNonNullElse(mode, RdmaMode.Preferred);
  }

  /**
   * Takes each field that is absent here from {@code defaults}. An empty one is not absent. A job
   * that names devices in any way, or {@code bringsClaims} in its template, gets no default ones.
   */
  public RdmaSpec orElse(RdmaSpec defaults, boolean bringsClaims) {
    List<String> templates = requireNonNullElse(resourceClaimTemplates, List.of());
    boolean ownDevices = bringsClaims || resources != null || !templates.isEmpty();
    return new RdmaSpec(
        mode,
        ownDevices ? resources : defaults.resources,
        ownDevices || resourceClaimTemplates != null
            ? resourceClaimTemplates
            : defaults.resourceClaimTemplates,
        networks != null ? networks : defaults.networks,
        trafficClass != null ? trafficClass : defaults.trafficClass);
  }
}

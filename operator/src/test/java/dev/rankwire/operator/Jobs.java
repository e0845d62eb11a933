package dev.rankwire.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.manifest.ManifestReader;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Jobs and nodes for tests, written as YAML. */
public final class Jobs {
  public static final KubernetesSerialization YAML = new KubernetesSerialization();
  public static final RdmaSpec RDMA_DEFAULTS =
      new RdmaSpec(null, Map.of("rankwire.dev/rdma", 1L), null, List.of(), null);
  public static final String TEMPLATE =
      "template: {spec: {containers: [{name: main, image: app, command: [run]}]}}";

  private Jobs() {}

  /** A job with these fields in its spec, in flow style, and a plain template if they have none. */
  public static JobDescription job(String fields) {
    return JobDescription.of(resource("heat", fields));
  }

  public static MpiJob resource(String name, String fields) {
    String spec =
        Stream.of(fields, fields.contains("template:") ? "" : TEMPLATE)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    String manifest =
        "apiVersion: rankwire.dev/v1\nkind: MPIJob\nmetadata: {name: %s, namespace: team, uid: u1}\nspec: {%s}"
            .formatted(name, spec);
    return ManifestReader.read(manifest.getBytes(UTF_8), "test").onlyJob();
  }

  public static Node node(String labels, String allocatable, String taints) {
    return YAML.unmarshal(
        "metadata: {name: n1, labels: {%s}}\nspec: {taints: [%s]}\nstatus: {allocatable: {pods: 110, %s}}"
            .formatted(labels, taints, allocatable),
        Node.class);
  }
}

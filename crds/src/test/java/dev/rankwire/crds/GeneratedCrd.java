package dev.rankwire.crds;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowSpec;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Generates the CRDs from the model, and adds what the generator's annotations cannot say. */
final class GeneratedCrd {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String DNS_NAME = "[a-z0-9]([-a-z0-9.]*[a-z0-9])?";

  private GeneratedCrd() {}

  /** Kubeflow's resource with its spec typed, which the operator's own class leaves a tree. */
  @Group(KubeflowJob.GROUP)
  @Version(KubeflowJob.VERSION)
  @Kind(MpiJob.KIND)
  @Singular("mpijob")
  @Plural("mpijobs")
  public static final class TypedKubeflowJob extends CustomResource<KubeflowSpec, KubeflowStatus>
      implements Namespaced {
    private static final long serialVersionUID = 1L;
  }

  static String ofKubeflowJob(Path scratch) throws IOException {
    ObjectNode crd = generate(TypedKubeflowJob.class, scratch);
    ArrayNode columns = crd.withArray("/spec/versions/0/additionalPrinterColumns");
    addColumn(columns, "State", "string", ".status.conditions[-1:].type");
    addColumn(columns, "Reason", "string", ".status.conditions[0].reason");
    addColumn(columns, "Age", "date", ".metadata.creationTimestamp");
    ObjectNode schema = crd.withObject("/spec/versions/0/schema/openAPIV3Schema");
    schema.put("description", "An MPI job in Kubeflow's form: a launcher and its workers.");
    allowFractions(schema.at("/properties/spec/properties/mpiReplicaSpecs"));
    schema
        .at("/properties/spec/properties/mpiReplicaSpecs")
        .findValues("template")
        .forEach(GeneratedCrd::keepNewerFields);
    return print(crd);
  }

  private static ObjectNode generate(Class<? extends HasMetadata> model, Path scratch)
      throws IOException {
    new CRDGenerator()
        .customResourceClasses(model)
        .inOutputDir(scratch.toFile())
        .forCRDVersions("v1")
        .generate();
    Path file = scratch.resolve(HasMetadata.getFullResourceName(model) + "-v1.yml");
    ObjectNode crd =
        new KubernetesSerialization().unmarshal(Files.readString(file), ObjectNode.class);
    // Without this, uninstalling the chart would delete every job.
    crd.withObject("/metadata/annotations").put("helm.sh/resource-policy", "keep");
    return crd;
  }

  static String ofNativeJob(Path scratch) throws IOException {
    ObjectNode crd = generate(MpiJob.class, scratch);
    addColumns(crd.withArray("/spec/versions/0/additionalPrinterColumns"));

    ObjectNode schema = crd.withObject("/spec/versions/0/schema/openAPIV3Schema");
    schema.put("description", "An MPI job: a set of pods that start, run and end together.");
    schema.putArray("required").add("spec");
    // Flux takes a job with no status for a healthy one, unless it sees observedGeneration -1.
    schema.withObject("/properties/status").putObject("default");
    ObjectNode spec = schema.withObject("/properties/spec/properties");
    spec.withObject("/rdma/properties/resources/additionalProperties").put("minimum", 1);
    spec.withObject("/rdma/properties/resourceClaimTemplates/items")
        .put("maxLength", 253)
        .put("pattern", "^" + DNS_NAME + "$");
    spec.withObject("/rdma/properties/networks/items")
        .put("maxLength", 317)
        .put("pattern", "^(" + DNS_NAME + "/)?" + DNS_NAME + "$");
    spec.withObject("/failurePolicy/properties/rules/items/properties/exitCodes/items")
        .put("minimum", 1)
        .put("maximum", 255);
    for (String name : List.of("template", "leaderTemplate")) {
      allowFractions(spec.get(name));
      keepNewerFields(spec.get(name));
      // The generator reads a record component twice, as a field and as a method.
      spec.get(name).withArrayProperty("x-kubernetes-validations").remove(1);
    }
    crd.withArray("/spec/versions/0/selectableFields").addObject().put("jsonPath", ".status.phase");
    return print(crd);
  }

  private static String print(ObjectNode crd) throws IOException {
    DefaultIndenter indenter = new DefaultIndenter(" ", "\n");
    Separators separators =
        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
    return JSON.writer(new DefaultPrettyPrinter(separators).withObjectIndenter(indenter))
            .writeValueAsString(crd)
        + "\n";
  }

  private static void addColumns(ArrayNode columns) {
    addColumn(columns, "Phase", "string", ".status.phase");
    addColumn(columns, "Pods", "integer", ".spec.pods");
    addColumn(columns, "Ranks", "integer", ".status.ranks");
    addColumn(columns, "Transports", "string", ".status.transports");
    addColumn(columns, "Restarts", "integer", ".status.restarts").put("priority", 1);
    addColumn(columns, "Age", "date", ".metadata.creationTimestamp");
    addColumn(columns, "Message", "string", ".status.message").put("priority", 1);
  }

  private static ObjectNode addColumn(ArrayNode columns, String name, String type, String path) {
    return columns.addObject().put("name", name).put("type", type).put("jsonPath", path);
  }

  /** The cluster may know fields of a pod that the model does not. It checks them in the pod. */
  private static void keepNewerFields(JsonNode template) {
    for (JsonNode object : objectsIn(template.at("/properties/spec"))) {
      ((ObjectNode) object).put("x-kubernetes-preserve-unknown-fields", true);
    }
  }

  private static List<JsonNode> objectsIn(JsonNode schema) {
    if (schema.has("items")) {
      return objectsIn(schema.get("items"));
    }
    List<JsonNode> objects = new ArrayList<>();
    if (schema.has("properties")) {
      objects.add(schema);
      schema.get("properties").forEach(field -> objects.addAll(objectsIn(field)));
    }
    return objects;
  }

  /** A pod may say {@code cpu: 0.5}, which the generator's integer-or-string would refuse. */
  private static void allowFractions(JsonNode schema) {
    for (String map : List.of("limits", "requests")) {
      for (JsonNode amounts : schema.findValues(map)) {
        ((ObjectNode) amounts)
            .putObject("additionalProperties")
            .put("x-kubernetes-preserve-unknown-fields", true);
      }
    }
  }
}

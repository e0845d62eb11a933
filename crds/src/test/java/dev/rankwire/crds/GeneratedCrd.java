package dev.rankwire.crds;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Generates the CRD from the model, and adds what the generator's annotations cannot say. */
final class GeneratedCrd {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String DNS_NAME = "[a-z0-9]([-a-z0-9.]*[a-z0-9])?";

  private GeneratedCrd() {}

  static String text(Path scratch) throws IOException {
    new CRDGenerator()
        .customResourceClasses(MpiJob.class)
        .inOutputDir(scratch.toFile())
        .forCRDVersions("v1")
        .generate();
    ObjectNode crd =
        new KubernetesSerialization()
            .unmarshal(
                Files.readString(scratch.resolve("mpijobs.rankwire.dev-v1.yml")), ObjectNode.class);
    // Without this, uninstalling the chart would delete every job.
    crd.withObject("/metadata/annotations").put("helm.sh/resource-policy", "keep");
    addColumns(crd.withArray("/spec/versions/0/additionalPrinterColumns"));

    ObjectNode schema = crd.withObject("/spec/versions/0/schema/openAPIV3Schema");
    schema.put("description", "An MPI job: a set of pods that start, run and end together.");
    schema.putArray("required").add("spec");
    // Flux takes a job with no status for a healthy one, unless it sees observedGeneration -1.
    schema.withObject("/properties/status").putObject("default");
    ObjectNode spec = schema.withObject("/properties/spec/properties");
    spec.withObject("/rdma/properties/resources/additionalProperties").put("minimum", 1);
    spec.withObject("/rdma/properties/networks/items")
        .put("maxLength", 317)
        .put("pattern", "^(" + DNS_NAME + "/)?" + DNS_NAME + "$");
    spec.withObject("/failurePolicy/properties/rules/items/properties/exitCodes/items")
        .put("minimum", 1)
        .put("maximum", 255);
    allowFractions(spec.get("template"));
    // The generator reads a record component twice, as a field and as a method.
    spec.withArray("/template/x-kubernetes-validations").remove(1);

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

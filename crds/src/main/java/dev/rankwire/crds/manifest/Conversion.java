package dev.rankwire.crds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.NativeRewrite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.JsonSchema;

/**
 * A manifest with its Kubeflow jobs rewritten as native ones. Other objects are kept as they are.
 *
 * @param notes what could not be carried over, each line starting with its job's name
 */
public record Conversion(String yaml, List<String> notes) {
  private static final JsonNode SCHEMA = ManifestReader.loadSchema("kubeflow-mpijobs.json");

  /** Has the writer quote each string that kubectl would take for something else. */
  private static final class KubectlSchema extends JsonSchema {
    @Override
    public ScalarResolver getScalarResolver() {
      return (text, implicit) -> {
        JsonNode value = Scalars.valueOf(text);
        if (!implicit || value.isTextual()) {
          return implicit && text.equals("<<") ? Tag.MERGE : Tag.STR;
        } else if (value.isNumber()) {
          return value.isIntegralNumber() ? Tag.INT : Tag.FLOAT;
        }
        return value.isNull() ? Tag.NULL : Tag.BOOL;
      };
    }
  }

  /** Throws {@link InvalidJobException} with the line to show. */
  public static Conversion of(Path file) {
    return of(ManifestReader.bytesOf(file), file.toString());
  }

  /** Converts {@code bytes}, and calls them {@code source} in messages. */
  public static Conversion of(byte[] bytes, String source) {
    List<JsonNode> objects = new ArrayList<>();
    ManifestReader.forEachObject(bytes, source, objects::add);
    if (objects.stream().noneMatch(Conversion::isKubeflowJob)) {
      List<String> found =
          objects.stream()
              .map(
                  object ->
                      object.path("kind").asText() + " of " + object.path("apiVersion").asText())
              .toList();
      throw new InvalidJobException(
          "%s: no %s of %s: %s"
              .formatted(
                  source,
                  MpiJob.KIND,
                  KubeflowJob.API_VERSION,
                  found.isEmpty() ? "it is empty" : "it has " + String.join(", ", found)));
    }
    List<String> notes = new ArrayList<>();
    try {
      objects.replaceAll(object -> isKubeflowJob(object) ? rewrite(object, notes) : object);
    } catch (InvalidJobException e) {
      throw new InvalidJobException(source + ": " + e.getMessage(), e);
    }
    return new Conversion(asYaml(objects), List.copyOf(notes));
  }

  private static boolean isKubeflowJob(JsonNode object) {
    return object.path("apiVersion").asText().startsWith(KubeflowJob.GROUP + "/")
        && object.path("kind").asText().equals(MpiJob.KIND);
  }

  private static JsonNode rewrite(JsonNode object, List<String> notes) {
    String version = object.path("apiVersion").asText();
    if (!version.equals(KubeflowJob.API_VERSION)) {
      throw new InvalidJobException(
          "apiVersion: must be " + KubeflowJob.API_VERSION + ", not " + version);
    }
    // The rewritten job has the same warnings, with the paths that the user will see.
    List<String> _ = SchemaCheck.require(object, SCHEMA);
    List<String> own = new ArrayList<>();
    JsonNode rewritten = NativeRewrite.of(object, own);
    String name = ManifestReader.bind(rewritten, own).getMetadata().getName();
    own.forEach(note -> notes.add(name + ": " + note));
    return rewritten;
  }

  private static String asYaml(List<JsonNode> objects) {
    DumpSettings settings =
        DumpSettings.builder()
            .setSchema(new KubectlSchema())
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setSplitLines(false)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
            .build();
    ObjectMapper json = new ObjectMapper();
    return new Dump(settings)
        .dumpAllToString(
            objects.stream().map(object -> json.convertValue(object, Object.class)).iterator());
  }
}

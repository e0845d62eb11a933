package dev.rankwire.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's {@code -o}. */
public final class OutputOption {
  /** The constants are spelt as on the command line. */
  public enum Format {
    json,
    yaml,
    name,
    wide
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable Format format;

  public boolean isWide() {
    return format == Format.wide;
  }

  /** Whether the user wants the objects themselves, and not text about them. */
  public boolean wantsObjects() {
    return format != null && format != Format.wide;
  }

  public void print(HasMetadata job) {
    write(format == Format.name ? Jobs.titleOf(job) : serialize(job));
  }

  public void printList(List<? extends HasMetadata> objects) {
    if (format == Format.name) {
      for (HasMetadata object : objects) {
        if (MpiJob.KIND.equals(object.getKind())) {
          print(object);
        }
      }
    } else {
      objects.forEach(object -> object.getMetadata().setManagedFields(null));
      write(serialize(new TreeMap<>(Map.of("apiVersion", "v1", "kind", "List", "items", objects))));
    }
  }

  /** A manifest is UTF-8 whatever the locale. */
  private static void write(String text) {
    System.out.writeBytes((text + "\n").getBytes(UTF_8));
  }

  private String serialize(Object value) {
    if (value instanceof HasMetadata object) {
      object.getMetadata().setManagedFields(null);
    }
    KubernetesSerialization serialization = new KubernetesSerialization();
    return format == Format.yaml
        ? serialization.asYaml(value).replaceFirst("^---\n", "").stripTrailing()
        : serialization.convertValue(value, JsonNode.class).toPrettyString();
  }
}

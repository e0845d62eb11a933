package dev.rankwire.crds.manifest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.job.JobDescription;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a manifest. Every method throws {@link InvalidJobException} with the line to show. */
public final class ManifestReader {
  /** The largest file that is read. */
  public static final int MAX_BYTES = 16 << 20;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonNode SCHEMA = loadSchema();
  private static final Pattern NAME =
      Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

  private final List<MpiJob> jobs = new ArrayList<>();
  private final List<String> otherObjects = new ArrayList<>();

  private ManifestReader() {}

  public static Manifest read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in.readNBytes(MAX_BYTES + 1), file.toString());
    } catch (NoSuchFileException e) {
      throw new InvalidJobException(file + ": no such file", e);
    } catch (AccessDeniedException e) {
      throw new InvalidJobException(file + ": permission denied", e);
    } catch (IOException e) {
      throw new InvalidJobException(file + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** Reads {@code bytes}, and calls them {@code source} in messages. */
  public static Manifest read(byte[] bytes, String source) {
    if (bytes.length > MAX_BYTES) {
      throw new InvalidJobException(source + ": is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    ManifestReader reader = new ManifestReader();
    try {
      Documents.parse(bytes).forEach(reader::add);
    } catch (InvalidJobException e) {
      throw new InvalidJobException(source + ": " + e.getMessage(), e);
    }
    return new Manifest(source, List.copyOf(reader.jobs), List.copyOf(reader.otherObjects));
  }

  private void add(JsonNode object) {
    for (String field : List.of("apiVersion", "kind")) {
      if (!object.path(field).isTextual()) {
        throw new InvalidJobException(field + ": is required in every object");
      }
    }
    String apiVersion = object.get("apiVersion").asText();
    String kind = object.get("kind").asText();
    if (kind.endsWith("List") && object.has("items")) {
      object.get("items").forEach(this::add);
    } else if (!apiVersion.startsWith(MpiJob.GROUP + "/")) {
      String group = kind.equals(MpiJob.KIND) ? " of " + apiVersion : "";
      otherObjects.add(kind + "/" + object.at("/metadata/name").asText() + group);
    } else if (!apiVersion.equals(MpiJob.API_VERSION)) {
      throw new InvalidJobException(
          "apiVersion: must be " + MpiJob.API_VERSION + ", not " + apiVersion);
    } else if (!kind.equals(MpiJob.KIND)) {
      throw new InvalidJobException("kind: must be " + MpiJob.KIND + ", not " + kind);
    } else {
      jobs.add(bind(object));
    }
  }

  private static MpiJob bind(JsonNode object) {
    List<String> problems = SchemaCheck.problems(object, SCHEMA);
    if (!problems.isEmpty()) {
      throw new InvalidJobException(String.join("; ", problems));
    }
    MpiJob job = new MpiJob();
    job.setMetadata(JSON.convertValue(object.get("metadata"), ObjectMeta.class));
    job.setSpec(JSON.convertValue(object.get("spec"), MpiJobSpec.class));
    checkName(job.getMetadata());
    JobDescription.of(job);
    return job;
  }

  private static void checkName(ObjectMeta metadata) {
    if (metadata.getName() == null && metadata.getGenerateName() != null) {
      metadata.setName(metadata.getGenerateName() + "local");
    }
    String name = metadata.getName();
    if (name == null) {
      throw new InvalidJobException("metadata.name: is required");
    }
    if (name.length() <= MpiJob.MAX_NAME_LENGTH && !NAME.matcher(name).matches()) {
      throw new InvalidJobException(
          "metadata.name: '"
              + name
              + "' must be lower-case letters and digits, with '-' or '.' between them");
    }
  }

  /** The CRD's schema, with the fields that the API server adds to every resource. */
  private static JsonNode loadSchema() {
    try (InputStream crd =
        requireNonNull(ManifestReader.class.getResourceAsStream("mpijobs.json"))) {
      ObjectNode schema =
          (ObjectNode) JSON.readTree(crd).at("/spec/versions/0/schema/openAPIV3Schema");
      ObjectNode fields = schema.withObjectProperty("properties");
      fields.putObject("apiVersion");
      fields.putObject("kind");
      fields.putObject("status");
      fields.set("metadata", schema.at("/properties/spec/properties/template/properties/metadata"));
      schema.withArrayProperty("required").add("metadata");
      return schema;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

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
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads a manifest. Every method throws {@link InvalidJobException} with the line to show. */
public final class ManifestReader {
  /** The largest file that is read. */
  public static final int MAX_BYTES = 16 << 20;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonNode SCHEMA = loadSchema("mpijobs.json");
  private static final Pattern NAME =
      Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

  private final List<MpiJob> jobs = new ArrayList<>();
  private final List<String> otherObjects = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();

  private ManifestReader() {}

  public static Manifest read(Path file) {
    return read(bytesOf(file), file.toString());
  }

  static byte[] bytesOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(MAX_BYTES + 1);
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
    ManifestReader reader = new ManifestReader();
    forEachObject(bytes, source, reader::add);
    return new Manifest(
        source,
        List.copyOf(reader.jobs),
        List.copyOf(reader.otherObjects),
        List.copyOf(reader.warnings));
  }

  /** Visits the file's objects, with lists unpacked, and puts {@code source} before any error. */
  static void forEachObject(byte[] bytes, String source, Consumer<JsonNode> visitor) {
    if (bytes.length > MAX_BYTES) {
      throw new InvalidJobException(source + ": is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    try {
      Documents.parse(bytes).forEach(document -> visit(document, visitor));
    } catch (InvalidJobException e) {
      throw new InvalidJobException(
          source + ": " + e.getMessage() + Documents.hiddenCauseIn(bytes), e);
    }
  }

  private static void visit(JsonNode object, Consumer<JsonNode> visitor) {
    for (String field : List.of("apiVersion", "kind")) {
      if (!object.path(field).isTextual()) {
        throw new InvalidJobException(field + ": is required in every object");
      }
    }
    if (object.get("kind").asText().endsWith("List") && object.has("items")) {
      object.get("items").forEach(item -> visit(item, visitor));
    } else {
      visitor.accept(object);
    }
  }

  private void add(JsonNode object) {
    String apiVersion = object.get("apiVersion").asText();
    String kind = object.get("kind").asText();
    if (!apiVersion.startsWith(MpiJob.GROUP + "/")) {
      String group = kind.equals(MpiJob.KIND) ? " of " + apiVersion : "";
      otherObjects.add(kind + "/" + object.at("/metadata/name").asText() + group);
    } else if (!apiVersion.equals(MpiJob.API_VERSION)) {
      throw new InvalidJobException(
          "apiVersion: must be " + MpiJob.API_VERSION + ", not " + apiVersion);
    } else if (!kind.equals(MpiJob.KIND)) {
      throw new InvalidJobException("kind: must be " + MpiJob.KIND + ", not " + kind);
    } else {
      jobs.add(bind(object, warnings));
    }
  }

  static MpiJob bind(JsonNode object, List<String> warnings) {
    warnings.addAll(SchemaCheck.require(object, SCHEMA));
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

  /** A CRD's schema, with the fields that the API server adds to every resource. */
  static JsonNode loadSchema(String file) {
    try (InputStream crd = requireNonNull(ManifestReader.class.getResourceAsStream(file))) {
      ObjectNode schema =
          (ObjectNode) JSON.readTree(crd).at("/spec/versions/0/schema/openAPIV3Schema");
      ObjectNode fields = schema.withObjectProperty("properties");
      fields.putObject("apiVersion");
      fields.putObject("kind");
      fields.putObject("status");
      fields.set("metadata", schema.findPath("template").at("/properties/metadata"));
      schema.withArrayProperty("required").add("metadata");
      return schema;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.rankwire.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.manifest.Conversion;
import dev.rankwire.crds.manifest.ManifestReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's links lead somewhere, and what a reader copies from it is accepted. */
class ManualTest {
  private static final ObjectMapper YAML = new YAMLMapper();
  private static final Pattern PUBLIC_CLASS = Pattern.compile("public (?:final )?class (\\w+)");
  private static final String SMALLEST_JOB =
      """
      apiVersion: rankwire.dev/v1
      kind: MPIJob
      metadata: {name: excerpt}
      spec: {template: {spec: {containers: [{name: main, command: [java]}]}}}
      """;

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      for (String link : page.links()) {
        Path target = page.fileOf(link);
        String anchor = link.replaceFirst("[^#]*#?", "");
        if (!Files.exists(target)
            || !(anchor.isEmpty() || Page.at(target).anchors().contains(anchor))) {
          broken.add(page + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyPageCanBeReachedFromTheReadme() throws IOException {
    Set<Path> reached = new HashSet<>();
    follow(Command.CHECKOUT.resolve("README.md"), reached);
    assertThat(Page.all())
        .filteredOn(page -> page.file().startsWith(Command.CHECKOUT.resolve("docs")))
        .isNotEmpty()
        .allMatch(page -> reached.contains(page.file()));
  }

  private static void follow(Path file, Set<Path> reached) {
    if (Page.isOne(file) && Files.exists(file) && reached.add(file)) {
      Page page = Page.at(file);
      page.links().forEach(link -> follow(page.fileOf(link), reached));
    }
  }

  static Stream<Named<String>> yamlBlocks() throws IOException {
    return blocksIn("yaml");
  }

  /** A block is whole objects, or an excerpt of a job's spec, or else values for the chart. */
  @ParameterizedTest
  @MethodSource("yamlBlocks")
  void aManifestIsValid(String block) throws IOException {
    JsonNode tree = YAML.readTree(block);
    if (block.contains("apiVersion: " + KubeflowJob.API_VERSION)) {
      assertThat(Conversion.of(block.getBytes(UTF_8), "the block").yaml()).contains("MPIJob");
    } else if (tree.has("apiVersion")) {
      assertThat(ManifestReader.read(block.getBytes(UTF_8), "the block").otherObjects())
          .noneMatch(object -> object.startsWith("MPIJob/"));
    } else if (tree.has("spec")) {
      JsonNode job = YAML.readTree(SMALLEST_JOB);
      job.withObjectProperty("spec").setAll(tree.withObjectProperty("spec"));
      assertThat(ManifestReader.read(job.toString().getBytes(UTF_8), "the block").jobs())
          .hasSize(1);
    } else {
      Path defaults = Command.CHECKOUT.resolve("charts/rankwire/values.yaml");
      assertKnown(tree, YAML.readTree(defaults.toFile()));
    }
  }

  private static void assertKnown(JsonNode values, JsonNode defaults) {
    if (defaults.isObject() && !defaults.isEmpty()) {
      for (Map.Entry<String, JsonNode> value : values.properties()) {
        assertThat(defaults.has(value.getKey())).as("the chart has %s", value.getKey()).isTrue();
        assertKnown(value.getValue(), defaults.get(value.getKey()));
      }
    }
  }

  static Stream<Named<String>> programs() throws IOException {
    return blocksIn("java").filter(block -> block.getPayload().contains("void main("));
  }

  @ParameterizedTest
  @MethodSource("programs")
  void aWholeProgramCompiles(String program, @TempDir Path folder) throws IOException {
    Matcher name = PUBLIC_CLASS.matcher(program);
    Path source = folder.resolve((name.find() ? name.group(1) : "Main") + ".java");
    Files.writeString(source, program);
    String module = program.contains("COMM_WORLD.Rank()") ? "mpj" : "runtime";
    String api = Command.CHECKOUT.resolve(module + "/target/classes").toString();
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", api, source.toString());

    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }

  private static Stream<Named<String>> blocksIn(String language) throws IOException {
    return Page.all().stream()
        .flatMap(
            page ->
                page.blocksIn(language).stream().map(block -> Named.of(page.toString(), block)));
  }
}

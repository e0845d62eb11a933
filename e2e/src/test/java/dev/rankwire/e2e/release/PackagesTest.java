package dev.rankwire.e2e.release;

import static dev.rankwire.e2e.release.Release.VERSION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.e2e.Command;
import dev.rankwire.e2e.Result;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a release's files hold. */
@Tag("release")
class PackagesTest {
  private static final String RUNTIME =
      "maven/dev/rankwire/rankwire-runtime/" + VERSION + "/rankwire-runtime-" + VERSION;

  @Test
  void everyFileHasItsChecksum() throws IOException {
    String checked =
        Command.of("env", "-C", Release.FOLDER.toString(), "sha256sum", "-c", "SHA256SUMS")
            .run()
            .orThrow();
    try (Stream<Path> all = Files.walk(Release.FOLDER)) {
      assertThat(checked.lines()).hasSize((int) all.filter(Files::isRegularFile).count() - 1);
    }
  }

  @Test
  void tarFilesKeepNothingOfTheBuild() {
    for (String file : List.of(Release.ARCHIVE, Release.CHART, Release.image("examples"))) {
      assertThat(Command.of("tar", "--utc", "-tvf", file).run().orThrow().lines())
          .isNotEmpty()
          .allMatch(line -> line.matches("\\S+ 0/0 +\\d+ 2026-01-01 00:00 .*"));
    }
  }

  @Test
  void theChartHasTheReleasesVersion() {
    assertThat(Command.of("helm", "show", "chart", Release.CHART).run().orThrow().lines())
        .contains("version: " + VERSION, "appVersion: " + VERSION);
  }

  @Test
  void installYamlMakesItsNamespaceFirstAndNamesTheReleasesImages() throws IOException {
    String text = Files.readString(Release.FOLDER.resolve("install.yaml"));
    List<HasMetadata> objects = new KubernetesSerialization().unmarshal(text);

    assertThat(objects.stream().map(HasMetadata::getKind))
        .startsWith("Namespace")
        .contains("CustomResourceDefinition", "Deployment", "DaemonSet", "ClusterRoleBinding");
    assertThat(objects.stream().map(object -> object.getMetadata().getNamespace()))
        .containsOnly("rankwire-system", null);
    // The manual's sed command replaces just this.
    assertThat(Pattern.compile("\"rankwire/[^\"]*").matcher(text).results().map(MatchResult::group))
        .containsExactlyInAnyOrder(
            "\"rankwire/operator:" + VERSION,
            "\"rankwire/distribution:" + VERSION,
            "\"rankwire/rdma-device-plugin:" + VERSION);
  }

  @Test
  void theRuntimeComesWithSourcesJavadocAndAPomOfItsOwn() throws IOException {
    assertThat(entriesOf(RUNTIME + ".jar")).contains("mpi/Comm.class");
    assertThat(entriesOf(RUNTIME + "-sources.jar")).contains("mpi/Comm.java");
    assertThat(entriesOf(RUNTIME + "-javadoc.jar")).contains("index.html", "mpi/Comm.html");
    assertThat(Release.FOLDER.resolve(RUNTIME + ".pom"))
        .content(UTF_8)
        .contains("Apache-2.0", "rankwire-os", "rankwire-pmi-protocol")
        .doesNotContain("<parent>", "SNAPSHOT", "${");
  }

  @Test
  void theBillOfMaterialsAndTheNoticesNameAllThatIsShipped(@TempDir Path folder)
      throws IOException {
    JsonNode bill =
        Release.json(Files.readString(Release.FOLDER.resolve("rankwire-" + VERSION + ".cdx.json")));
    List<String> billed = new ArrayList<>();
    for (JsonNode component : bill.get("components")) {
      billed.add(component.get("name").asText() + "-" + component.get("version").asText());
    }
    List<String> files = shippedFiles(folder);
    List<String> libraries =
        namesIn(
            files, "(?:lib/cli|lib/pmix|app/libs)/(?!rankwire|server\\.)(.*?)(?:-native)?\\.jar");
    List<String> packages = namesIn(files, "var/lib/dpkg/status\\.d/(.+)");

    assertThat(bill.get("bomFormat").asText()).isEqualTo("CycloneDX");
    assertThat(bill.at("/metadata/component/version").asText()).isEqualTo(VERSION);
    assertThat(libraries).hasSizeGreaterThan(50);
    assertThat(packages).contains("libc6", "busybox-static");
    assertThat(billed).containsAll(libraries).noneMatch(name -> name.startsWith("junit-"));
    String notices = Files.readString(Release.FOLDER.resolve("THIRD-PARTY-NOTICES.txt"));
    assertThat(notices.replace(' ', '-')).contains(libraries);
    assertThat(notices).contains("Jackson JSON processor", "GNU GENERAL PUBLIC LICENSE");
    for (String name : packages) {
      assertThat(billed).anyMatch(entry -> entry.startsWith(name + "-"));
      assertThat(notices).contains(name + ".deb");
    }
    assertThat(billed).contains("rdma-core-65.0", "libnl-3.11.0", "libpmix-5.0.8");
    assertThat(notices)
        .contains("rdma-core.conda", "libnl.conda", "libpmix.conda", "OpenIB.org BSD license");
    assertThat(billed).anyMatch(entry -> entry.startsWith("openjdk-25"));
    assertThat(files).anyMatch(file -> file.endsWith("app/resources/THIRD-PARTY-NOTICES.txt"));
  }

  @ParameterizedTest
  @CsvSource({
    "--version=1,      unknown option",
    "--version 1.2,    1.2 is not a version",
    "--registry A|b,   is not a prefix",
    "--jdk examples,   examples is not a JDK 25",
    "docs,             name one folder",
  })
  void badOptionsAreRefusedBeforeAnythingIsMade(String options, String why, @TempDir Path folder) {
    Path destination = folder.resolve("release");
    Result result =
        Command.of("bin/release").with(options.split(" ")).with(destination.toString()).run();
    assertThat(result.status()).isNotZero();
    assertThat(result.stderr()).contains(why);
    assertThat(destination).doesNotExist();
  }

  @Test
  void aFolderThatHoldsAnythingIsLeftAlone(@TempDir Path folder) throws IOException {
    Path mine = Files.writeString(folder.resolve("install.yaml"), "mine");
    assertThat(Command.of("bin/release", folder.toString()).run().stderr())
        .contains("is not an empty folder");
    assertThat(mine).hasContent("mine");
  }

  private static List<String> shippedFiles(Path folder) throws IOException {
    List<String> files = new ArrayList<>(membersOf(Release.ARCHIVE));
    for (String name : List.of("operator", "rdma-device-plugin")) {
      Command.of("tar", "-C", folder.toString(), "-xf", Release.image(name)).run().orThrow();
      for (JsonNode layer :
          Release.json(Files.readString(folder.resolve("manifest.json"))).at("/0/Layers")) {
        files.addAll(membersOf(folder.resolve(layer.asText()).toString()));
      }
    }
    return files;
  }

  private static List<String> membersOf(String tarFile) {
    return Command.of("tar", "-tf", tarFile).run().orThrow().lines().toList();
  }

  private static List<String> namesIn(List<String> files, String pattern) {
    Pattern name = Pattern.compile(pattern + "$");
    return files.stream()
        .flatMap(file -> name.matcher(file).results())
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }

  private static List<String> entriesOf(String jar) throws IOException {
    try (ZipFile zip = new ZipFile(Release.file(jar))) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}

package dev.rankwire.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Who may use whom, among the modules and inside the runtime. Every module must be compiled. */
class ArchitectureTest {
  private static final String RUNTIME = "dev.rankwire.runtime.";

  /** From the top down. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("mpi.."),
          inRuntime("checkpoint"),
          inRuntime("io"),
          inRuntime("object"),
          inRuntime("serialization"),
          inRuntime("window"),
          inRuntime("dynamic"),
          inRuntime("recovery"),
          inRuntime("membership"),
          inRuntime("collective"),
          inRuntime("profile"),
          inRuntime("rank"),
          inRuntime("messaging.buffered", "messaging.partitioned"),
          inRuntime("messaging.progress"),
          List.of(RUNTIME + "messaging"),
          inRuntime("messaging.matching"),
          inRuntime("transport"),
          inRuntime(
              "attribute",
              "reduction",
              "topology",
              "datatype",
              "memory",
              "registry",
              "bootstrap",
              "error",
              "jit"));

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "os",
                      "pmi-protocol",
                      "pmi-server",
                      "pmix-server",
                      "agent",
                      "runtime",
                      "c-api",
                      "mpj-bridge",
                      "crds",
                      "operator",
                      "rdma-device-plugin",
                      "cli",
                      "examples")
                  .map(module -> Command.CHECKOUT.resolve(module + "/target/classes"))
                  .toList());

  /** A name with no domain is one of Rankwire's own packages. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          os           |
          pmi.protocol |
          pmi.server   | pmi.protocol io.netty org.slf4j org.apache.kerby
          pmix         | pmi.protocol jnr.ffi com.kenai.jffi
          agent        | os pmi.protocol
          runtime      | os pmi.protocol
          mpi          | runtime
          capi         | os runtime mpi
          mpj          | pmi.protocol runtime mpi
          examples     | mpi
          crds         | io.fabric8 com.fasterxml org.snakeyaml
          operator     | crds pmi io.fabric8 io.javaoperatorsdk io.micrometer com.fasterxml org.slf4j
          deviceplugin | io.grpc io.netty com.google io.fabric8 com.fasterxml org.slf4j jnr.ffi
          cli          | agent pmi crds runtime mpi picocli io.fabric8 com.fasterxml
          """)
  void moduleUsesOnly(String module, String allowed) {
    String names =
        module + " java javax jdk sun com.sun org.jspecify " + (allowed == null ? "" : allowed);
    String[] packages =
        Stream.of(names.split(" ")).flatMap(ArchitectureTest::packagesOf).toArray(String[]::new);
    classes()
        .that()
        .resideInAnyPackage(packagesOf(module).toArray(String[]::new))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(CODE);
  }

  private static Stream<String> packagesOf(String name) {
    return Stream.of(name + "..", "dev.rankwire." + name + "..");
  }

  static IntStream lowerLayers() {
    return IntStream.range(1, LAYERS.size());
  }

  @ParameterizedTest
  @MethodSource("lowerLayers")
  void layerUsesNothingAboveIt(int layer) {
    noClasses()
        .that()
        .resideInAnyPackage(LAYERS.get(layer).toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            LAYERS.subList(0, layer).stream().flatMap(List::stream).toArray(String[]::new))
        .check(CODE);
  }

  @Test
  void runtimePackagesHaveNoCycles() {
    slices().matching(RUNTIME + "(*)..").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void collectivePackagesHaveNoCycles() {
    slices()
        .matching(RUNTIME + "(**)")
        .should()
        .beFreeOfCycles()
        .check(CODE.that(resideInAPackage(RUNTIME + "collective..")));
  }

  @Test
  void transportsAreReachedThroughTheirContract() {
    for (String transport : List.of("shm", "tcp", "verbs")) {
      String own = RUNTIME + "transport." + transport + "..";
      noClasses()
          .that()
          .resideInAnyPackage(RUNTIME + "messaging..", RUNTIME + "transport..")
          .and()
          .resideOutsideOfPackage(own)
          .should()
          .dependOnClassesThat()
          .resideInAPackage(own)
          .check(CODE);
    }
  }

  @Test
  void onlyTheRankChoosesAmongTransports() {
    noClasses()
        .that()
        .resideOutsideOfPackages(RUNTIME + "rank..", RUNTIME + "transport..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            inRuntime("transport.shm", "transport.tcp", "transport.verbs").toArray(String[]::new))
        .check(CODE);
  }

  @Test
  void transportPackagesHaveNoCycles() {
    slices().matching(RUNTIME + "transport.(**)").should().beFreeOfCycles().check(CODE);
  }

  /** The two exceptions make the buffers that a program asks for, and that it owns. */
  @Test
  void noMemoryOfTheRuntimeWaitsForACollection() {
    noClasses()
        .that()
        .resideInAnyPackage(RUNTIME + ".", "mpi..")
        .and()
        .haveNameNotMatching(".*[.](DirectBuffers|HugePages)")
        .should()
        .callMethod(Arena.class, "ofAuto")
        .orShould()
        .callMethod(ByteBuffer.class, "allocateDirect", int.class)
        .check(CODE);
  }

  @Test
  void nothingBelowTheApiHasStaticVariables() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAPackage(RUNTIME + ".")
        .should()
        .beFinal()
        .check(CODE);
  }

  @Test
  void theProtocolDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("dev.rankwire.pmi.protocol..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.net\\.\\w*Socket|java\\.nio\\.channels\\..*|java\\.nio\\.file\\.Files")
        .check(CODE);
  }

  /** Every other class calls C through the typed methods of {@code os}. */
  @Test
  void onlyOsAndTheVerbsBindingMakeDowncalls() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.rankwire.os", RUNTIME + "transport.verbs.ibv")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(".*[.](Linker|SymbolLookup|NativeFunction)")
        .check(CODE);
  }

  @Test
  void onlyOsBindsTheCLibrary() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.rankwire.os")
        .should()
        .callMethod(Linker.class, "defaultLookup")
        .check(CODE);
  }

  @Test
  void memoryDoesNotDependOnHowARankStarts() {
    noClasses()
        .that()
        .resideInAPackage(RUNTIME + "memory..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(RUNTIME + "bootstrap..")
        .check(CODE);
  }

  static Stream<Path> sourceFolders() throws IOException {
    try (Stream<Path> folders = Files.list(Command.CHECKOUT)) {
      return folders.map(folder -> folder.resolve("src")).filter(Files::exists).toList().stream();
    }
  }

  /** A module's tests count too, since a search by name finds them. */
  @ParameterizedTest
  @MethodSource("sourceFolders")
  void noClassNameOccursTwiceInAModule(Path sources) throws IOException {
    try (Stream<Path> files = Files.walk(sources)) {
      assertThat(
              files
                  // MPJ Express has two classes called Status, and compiled programs name both.
                  .filter(file -> !file.endsWith("mpjdev/Status.java"))
                  .map(file -> file.getFileName().toString())
                  .filter(name -> name.matches("\\w+\\.java")))
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void namesSayWhatAClassDoes() {
    noClasses().should().haveNameMatching(".*(Utils?|Manager|Impl)").check(CODE);
  }

  private static List<String> inRuntime(String... packages) {
    return Stream.of(packages).map(name -> RUNTIME + name + "..").toList();
  }
}

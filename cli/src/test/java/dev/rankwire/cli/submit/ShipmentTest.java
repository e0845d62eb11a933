package dev.rankwire.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.files.Archive.Entry;
import dev.rankwire.agent.files.Archive.Kind;
import dev.rankwire.crds.job.JobDescription;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ShipmentTest {
  @TempDir Path folder;

  private Path write(String name, long size) throws IOException {
    Path path = folder.resolve(name);
    Files.createDirectories(path.getParent());
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(size);
    }
    return path;
  }

  private Shipment ship(List<Path> classPath, String... files) throws IOException {
    Path jar = write("main.jar", 1);
    Entry entry = Entry.of(Kind.FILE, "main.jar", jar.toString(), new byte[1]);
    return new Shipment(
        new Program.Java(entry, "Main"), classPath, Stream.of(files).map(folder::resolve).toList());
  }

  private static List<String> namesIn(Shipment shipment) {
    return shipment.archive().entries().stream().map(Entry::name).toList();
  }

  @Test
  void filesLandAsWithCpAndTheClassPathKeepsItsOrder() throws IOException {
    for (String name :
        List.of("in/deep/a", "lib/b.jar", "lib/a.jar", "lib/notes", "x/classes/X", "y/classes/Y")) {
      write(name, 1);
    }
    List<Path> classPath =
        Shipment.classPathOf(
            List.of(folder + "/x/classes:" + folder + "/lib/*", folder + "/y/classes"));
    Shipment shipment = ship(classPath, "in/deep/a", "in/", "main.jar");

    assertThat(namesIn(shipment))
        .containsExactly(
            "main.jar",
            "a",
            "in",
            "in/deep",
            "in/deep/a",
            "classes",
            "classes/X",
            "a.jar",
            "b.jar",
            "2-classes",
            "2-classes/Y");
    assertThat(namesIn(ship(List.of(), "in/."))).containsExactly("main.jar", "deep", "deep/a");
    JobTemplate template =
        new JobTemplate(new JobOptions(), Delivery.of(shipment, "pi"), List.of(), false, false);
    assertThat(JobDescription.of(template.job("pi")).roleOf(0).commandLine())
        .endsWith("/work/main.jar:/work/classes:/work/a.jar:/work/b.jar:/work/2-classes", "Main");
  }

  @Test
  void whatCannotBeShippedIsNamed() throws IOException {
    write("a/input", 1);
    write("b/input", 1);
    Files.createSymbolicLink(folder.resolve("a/dangling"), Path.of("absent"));

    assertThatThrownBy(() -> ship(List.of(), "a/input", "b/input"))
        .hasMessageContaining("would both be input");
    assertThatThrownBy(() -> ship(List.of(), "absent"))
        .hasMessageEndingWith("/absent: no such file");
    assertThatThrownBy(() -> ship(List.of(), "a"))
        .hasMessageEndingWith("/a/dangling: no such file");
    assertThatThrownBy(() -> Shipment.classPathOf(List.of("absent/*")))
        .hasMessageContaining("no such file");
  }

  @Test
  void theLightestWayIsTakenUpToTheLimit() throws IOException {
    write("small", 1000);
    write("large", Shipment.MAX_BYTES - 1);

    assertThat(Delivery.of(ship(List.of()), "pi").way()).isEqualTo(Delivery.Way.CONFIG_MAP);
    assertThat(Delivery.of(ship(List.of(), "small"), "pi").way()).isEqualTo(Delivery.Way.SECRET);
    assertThat(Delivery.of(ship(List.of(), "large"), "pi").way()).isEqualTo(Delivery.Way.STORE);
    assertThat(ship(List.of(), "large").excess()).isEmpty();
    assertThat(ship(List.of(), "large", "small").excess().orElseThrow())
        .contains("1 GiB", "1025 MiB", "--volume");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.py | --dry-run                            | needs Python, which the default image lacks
          a.sh | --main-class=A                       | are for a .java or .jar file
          a.sh | --fetch=out --detach                 | must stay attached
          a.sh | --volume=data:/data --fetch=out -d   | must stay attached
          a.sh | --volume=data                        | as in results:/data
          a.sh | --volume=data:/work                  | would hide the files
          a.sh | --output-folder=logs                 | would go with the pods
          a.sh | --deadline=0                         | activeDeadlineSeconds
          a.sh | --deadline=1w                        | no time such as 90s
          a.sh | --sweep=A=1 --profile                | takes no --sweep
          """)
  void aCommandLineThatCannotWorkIsRefusedBeforeAnyClusterIsAsked(
      String program, String options, String message) throws IOException {
    String[] words = (write(program, 0) + " --kubeconfig=absent " + options).split(" ");

    assertThatThrownBy(() -> CommandLine.populateCommand(new SubmitCommand(), words).call())
        .hasMessageContaining(message);
  }
}

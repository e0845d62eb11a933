package dev.rankwire.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.rankwire.agent.files.Archive.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramTest {
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private static byte[] bytesOf(Program program) throws IOException {
    try (InputStream in = program.file().content().open()) {
      return in.readAllBytes();
    }
  }

  private static Program read(Path file, @Nullable String mainClass) throws IOException {
    return Program.read(file, mainClass, List.of(), false);
  }

  private Path jarOf(Program program) throws IOException {
    return Files.write(folder.resolve("a.jar"), bytesOf(program));
  }

  @Test
  void aSourceFileBringsTheOthersThatItUsesHoweverItWasSaved() throws IOException {
    write("sea/grid/Cell.java", "package sea.grid; public class Cell {}");
    write("sea/Unused.java", "this does not compile");
    Path main =
        write(
            "sea/Tide.java",
            (char) 0xfeff
                + "package sea;\r\nclass First {}\r\nclass Tide { sea.grid.Cell cell; void main() {} }");
    Program.Java program = (Program.Java) read(main, null);

    assertThat(program.mainClass()).isEqualTo("sea.Tide");
    Path jar = jarOf(program);
    try (JarFile entries = new JarFile(jar.toFile())) {
      assertThat(entries.stream().map(JarEntry::getName))
          .containsExactlyInAnyOrder("sea/First.class", "sea/Tide.class", "sea/grid/Cell.class");
    }
    assertThat(bytesOf(read(jar, "sea.Tide"))).isEqualTo(bytesOf(program));
    assertThatThrownBy(() -> read(jar, null)).hasMessageContaining("--main-class");
    assertThatThrownBy(() -> read(jar, "sea.Ebb")).hasMessageContaining("has no class sea.Ebb");
  }

  @Test
  void whatCannotRunIsRefusedWithTheAlternative() throws IOException {
    assertThatThrownBy(() -> read(write("job.yaml", ""), null))
        .hasMessageContaining("kubectl apply");
    assertThatThrownBy(() -> read(write("text.jar", "text"), null))
        .hasMessageContaining("is not a jar");
    assertThatThrownBy(() -> read(write("A.java", "class A {}"), null))
        .hasMessageContaining("no main method");
    assertThatThrownBy(() -> read(folder.resolve("B.java"), null))
        .hasMessageContaining("no such file");
  }

  @Test
  void aScriptRunsHoweverItWasSavedAndSaysWhatItNeeds() throws IOException {
    Program windows = read(write("go", (char) 0xfeff + "#!/bin/sh -e\r\necho π\r\n"), null);
    assertThat(bytesOf(windows)).asString(UTF_8).isEqualTo("#!/bin/sh -e\necho π\n");

    assertThat(
            List.of(
                windows,
                read(write("a.sh", "true"), null),
                read(write("b.sh", "#!/usr/bin/env bash"), null),
                read(write("c.py", ""), null),
                read(Path.of("/bin/true"), null)))
        .map(Program.Command.class::cast)
        .extracting(
            Program.Command::interpreter,
            each -> each.needs().orElse(""),
            each -> each.file().kind())
        .containsExactly(
            tuple(List.of(), "", Kind.EXECUTABLE),
            tuple(List.of("sh"), "", Kind.EXECUTABLE),
            tuple(List.of(), "/usr/bin/env bash", Kind.EXECUTABLE),
            tuple(List.of("python3", "-u"), "Python", Kind.FILE),
            tuple(List.of(), "", Kind.EXECUTABLE));
  }

  @ParameterizedTest
  @CsvSource({
    "a/ConjugateGradients.java,conjugate-gradients",
    "_my app-1.0.jar,my-app-1-0",
    "πι.java,job",
    "./bin.d/solver,solver"
  })
  void anyFileGivesALegalName(String file, String stem) {
    assertThat(SubmitCommand.stemOf(file)).isEqualTo(stem);
  }
}

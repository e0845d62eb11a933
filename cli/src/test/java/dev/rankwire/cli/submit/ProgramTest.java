package dev.rankwire.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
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

  private Path jarOf(Program program) throws IOException {
    return Files.write(folder.resolve("a.jar"), Base64.getDecoder().decode(program.base64()));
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
    Program program = Program.read(main, null);

    assertThat(program.mainClass()).isEqualTo("sea.Tide");
    Path jar = jarOf(program);
    try (JarFile entries = new JarFile(jar.toFile())) {
      assertThat(entries.stream().map(JarEntry::getName))
          .containsExactlyInAnyOrder("sea/First.class", "sea/Tide.class", "sea/grid/Cell.class");
    }
    assertThat(Program.read(jar, "sea.Tide").base64()).isEqualTo(program.base64());
    assertThatThrownBy(() -> Program.read(jar, null)).hasMessageContaining("--main-class");
    assertThatThrownBy(() -> Program.read(jar, "sea.Ebb"))
        .hasMessageContaining("has no class sea.Ebb");
  }

  @Test
  void whatCannotRunIsRefusedWithTheAlternative() throws IOException {
    Path large = Files.write(folder.resolve("large.jar"), new byte[Program.MAX_BYTES + 1]);
    assertThatThrownBy(() -> Program.read(large, null))
        .hasMessageContainingAll("1001 KiB", "Put it in an image");
    assertThatThrownBy(() -> Program.read(write("job.yaml", ""), null))
        .hasMessageContaining("kubectl apply");
    assertThatThrownBy(() -> Program.read(write("text.jar", "text"), null))
        .hasMessageContaining("is not a jar");
    assertThatThrownBy(() -> Program.read(write("A.java", "class A {}"), null))
        .hasMessageContaining("no main method");
    assertThatThrownBy(() -> Program.read(folder.resolve("B.java"), null))
        .hasMessageContaining("no such file");
  }

  @ParameterizedTest
  @CsvSource({
    "a/ConjugateGradients.java,conjugate-gradients",
    "_my app-1.0.jar,my-app-1-0",
    "πι.java,job"
  })
  void anyFileGivesALegalName(String file, String stem) {
    assertThat(SubmitCommand.stemOf(file)).isEqualTo(stem);
  }
}

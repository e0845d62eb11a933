package dev.rankwire.agent.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.agent.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenMpiProgramsTest {
  @ParameterizedTest
  @CsvSource({
    "open,true",
    "./open,true",
    "mpich,false",
    "script,false",
    "absent,false",
    "., false"
  })
  void onlyAProgramThatLinksOpenMpiIsOne(String name, boolean expected, @TempDir Path folder)
      throws IOException {
    Files.writeString(folder.resolve("open"), "\177ELF\0libmpi.so.40\0libc.so.6\0");
    Files.writeString(folder.resolve("mpich"), "\177ELF\0libmpi.so.12\0libc.so.6\0");
    Files.writeString(folder.resolve("script"), "ls libmpi.so.40\n");
    Command command =
        new Command(List.of(name), Map.of("PATH", "/absent:" + folder), folder.toString());

    assertThat(OpenMpiPrograms.isOne(command)).isEqualTo(expected);
  }
}

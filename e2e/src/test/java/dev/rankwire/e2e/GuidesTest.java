package dev.rankwire.e2e;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's commands for this machine print what it says. */
class GuidesTest {
  @TempDir Path folder;

  static List<Transcript> pages() throws IOException {
    return Transcript.all(false);
  }

  @ParameterizedTest
  @MethodSource("pages")
  @Timeout(900) // The first may have to build the distribution.
  void aPageCanBeFollowed(Transcript page) throws IOException {
    page.follow(folder, Map.of());
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n$ echo 41\n4", "\n$ echo a b\na … c", "\n$ false", " fails\n$ true"})
  void aPageThatIsWrongIsNoticed(String block) throws IOException {
    Page page = Page.at(Files.writeString(folder.resolve("a.md"), "```console" + block + "\n```"));

    assertThatThrownBy(() -> new Transcript(page, false).follow(folder, Map.of()))
        .isInstanceOf(AssertionError.class);
  }
}

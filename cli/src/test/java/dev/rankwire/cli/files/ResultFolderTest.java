package dev.rankwire.cli.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.agent.files.FilesMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultFolderTest {
  @TempDir Path home;
  @TempDir Path elsewhere;
  private final List<String> notes = new ArrayList<>();

  private ResultFolder open(boolean keepsName) throws IOException {
    return new ResultFolder(new FetchPath(Path.of("/work/out"), home, keepsName), notes::add);
  }

  private static void stage(ResultFolder folder, int pod, String name, String text)
      throws IOException {
    Path file = folder.stagingOf(pod).resolve(FilesMain.RESULT).resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private List<String> filesAtHome() throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> all = Files.walk(home)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        found.add(home.relativize(file) + "=" + Files.readString(file));
      }
    }
    return found;
  }

  @Test
  void podsFilesAreMergedAndOnlyThoseThatDifferAreRenamed() throws IOException {
    ResultFolder folder = open(false);
    for (int pod = 0; pod < 2; pod++) {
      stage(folder, pod, "deep/part-" + pod, "own");
      stage(folder, pod, "same", "same");
      stage(folder, pod, "log.tar.gz", "pod " + pod);
      folder.arrived(pod);
    }
    stage(folder, 2, "half-written", "");

    assertThat(folder.commit()).isTrue();
    assertThat(filesAtHome())
        .containsExactly(
            "deep/part-0=own",
            "deep/part-1=own",
            "log.pod-0.tar.gz=pod 0",
            "log.pod-1.tar.gz=pod 1",
            "same=same");
    assertThat(notes)
        .hasSize(3)
        .last()
        .asString()
        .startsWith("fetched 5 files (20 B) of /work/out");
  }

  @Test
  void nothingIsReplacedAndNoLinkIsFollowed() throws IOException {
    Files.writeString(home.resolve("a.txt"), "mine");
    Files.writeString(home.resolve("again"), "same");
    Files.createSymbolicLink(home.resolve("linked"), elsewhere);
    Files.createSymbolicLink(home.resolve("dangling"), elsewhere.resolve("new"));
    ResultFolder folder = open(false);
    for (String name : List.of("a.txt", "again", "linked/b", "dangling")) {
      stage(folder, 0, name, "same");
    }
    folder.arrived(0);
    folder.commit();

    assertThat(elsewhere).isEmptyDirectory();
    assertThat(filesAtHome())
        .containsExactly(
            "a.1.txt=same", "a.txt=mine", "again=same", "dangling.1=same", "linked.1/b=same");
    assertThat(notes).filteredOn(note -> note.contains("was there already")).hasSize(3);
  }

  @Test
  void aFileKeepsItsNameAndSoDoesAFolderForWhichNoneWasGiven() throws IOException {
    ResultFolder folder = open(true);
    stage(folder, 0, "a", "in a folder");
    stage(folder, 1, "", "a file");
    folder.arrived(0);
    folder.arrived(1);
    folder.commit();

    assertThat(filesAtHome()).containsExactly("out.pod-1=a file", "out/a=in a folder");
  }

  @Test
  void aResultThatNoPodHasIsNamed() throws IOException {
    ResultFolder folder = open(false);
    folder.arrived(0);

    assertThat(folder.commit()).isFalse();
    assertThat(notes).containsExactly("found no /work/out to fetch");
    assertThat(home).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":here", "out:", "..:here", "/"})
  void aPathThatNamesNothingIsRefused(String text) {
    assertThatThrownBy(() -> FetchPath.parse(text, "/work"))
        .hasMessageContaining("as in out:results");
  }

  private ResultFolder attemptWith(String... texts) throws IOException {
    ResultFolder folder = open(false);
    for (int pod = 0; pod < texts.length; pod++) {
      stage(folder, pod, "log", texts[pod]);
      folder.arrived(pod);
    }
    return folder;
  }

  @Test
  void anAttemptThatGivesNothingLeavesTheResultsOfTheOneBefore() throws IOException {
    EarlierResults earlier = new EarlierResults(notes::add);
    earlier.keep(1, List.of(attemptWith("first")));
    earlier.keep(2, List.of(attemptWith("second")));
    earlier.keep(3, List.of(attemptWith()));
    ResultFolder last = attemptWith();
    earlier.giveWayTo(List.of(last));

    assertThat(last.commit()).isFalse();
    earlier.commit();
    assertThat(filesAtHome()).containsExactly("log=second");
    assertThat(notes).contains("the last /work/out to arrive is that of attempt 2");
  }

  @Test
  void theLastAttemptsResultsReplaceEarlierOnes() throws IOException {
    EarlierResults earlier = new EarlierResults(notes::add);
    earlier.keep(1, List.of(attemptWith("first")));
    ResultFolder last = attemptWith("last");
    earlier.giveWayTo(List.of(last));

    assertThat(last.commit()).isTrue();
    earlier.commit();
    assertThat(filesAtHome()).containsExactly("log=last");
  }
}

package dev.rankwire.agent.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.pmi.protocol.RankProfile;
import dev.rankwire.pmi.protocol.RankProfile.Sum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileFileTest {
  private static final String HOSTILE = "</title><script>alert('x')</script> \" {} & %s, é:1";

  @TempDir Path folder;

  private static RankProfile profile(int attempt, int size, int rank, String name) {
    Map<String, Sum> calls = Map.of(name, new Sum(2, 500_000_000));
    Sum sent = new Sum(3, 3072);
    RankProfile made =
        new RankProfile(
            attempt,
            size,
            rank,
            2_000_000_000,
            calls,
            calls,
            Map.of((rank + 1) % size, sent),
            Map.of(11, sent));
    assertThat(RankProfile.parse(made.encode())).contains(made);
    return made;
  }

  private String page(String title, Stream<RankProfile> ranks) throws IOException {
    ProfileFile file = new ProfileFile(folder.resolve("p.html").toString());
    ranks.forEach(file::add);
    assertThat(file.write(title)).isTrue();
    return Files.readString(folder.resolve("p.html"));
  }

  @Test
  void theProgramsNamesStayTextAndThePageLoadsNothing() throws IOException {
    assertThat(page(HOSTILE, Stream.of(profile(1, 1, 0, HOSTILE))))
        .contains(
            "&#60;script&#62;alert(&#39;x&#39;)&#60;/script&#62; &#34; {} &#38; %s, é:1",
            "default-src 'none'")
        .doesNotContain("<script", "'x'", "src=", "href=", "url(");
  }

  @Test
  void onlyTheLatestAttemptCountsAndMissingRanksAreOwnedUpTo() throws IOException {
    assertThat(
            page(
                "job",
                Stream.of(
                    profile(1, 2, 0, "old"), profile(2, 2, 1, "recv"), profile(1, 2, 1, "old"))))
        .contains(
            "25.0% of it in MPI",
            "Only 1 of the 2 ranks", "1 to 0: 3 KiB in 3 messages", "1 KiB to under 2 KiB")
        .doesNotContain(">old<");
  }

  @Test
  void aLargeJobsPageStaysSmall() throws IOException {
    assertThat(
            page("job", IntStream.range(0, 4096).mapToObj(rank -> profile(1, 4096, rank, "recv"))))
        .contains("4032-4095 to 0-63: 3 KiB")
        .hasSizeLessThan(100_000);
  }

  @Test
  void aDamagedLineIsNoProfileAndABadPathIsRefusedAtOnce() {
    String line = profile(1, 2, 1, "recv").encode();
    for (int length = 0; length <= line.lastIndexOf(' '); length++) {
      assertThat(RankProfile.parse(line.substring(0, length))).isEmpty();
    }
    assertThatThrownBy(() -> new ProfileFile(folder.resolve("no/such.html").toString()))
        .hasMessageContaining("cannot write");
  }
}

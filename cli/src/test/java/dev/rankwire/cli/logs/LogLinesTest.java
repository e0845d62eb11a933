package dev.rankwire.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.pmi.protocol.RankProfile;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LogLinesTest {
  private static final String TIME = "2026-01-01T00:00:00.5Z ";

  private static RankPod secondPod(int ranksPerPod, boolean tagged) {
    String yaml =
        """
        metadata: {name: p, labels: {rankwire.dev/index: "1"}}
        spec: {containers: [{name: main, env: [{name: RANKWIRE_TAG_OUTPUT, value: "%s"}]}]}
        """
            .formatted(tagged);
    return new RankPod(new KubernetesSerialization().unmarshal(yaml, Pod.class), ranksPerPod);
  }

  private static List<LogLine> read(RankPod pod, String log, boolean complete) throws IOException {
    LogReader reader =
        new LogReader(pod, new ByteArrayInputStream(log.getBytes(ISO_8859_1)), complete);
    List<LogLine> lines = new ArrayList<>();
    for (LogLine line = reader.next(); line != null; line = reader.next()) {
      lines.add(line);
    }
    return lines;
  }

  private static String printed(RankPod pod, Set<Integer> ranks, String... texts) {
    LinePrinter printer = new LinePrinter(ranks, true, false);
    return Stream.of(texts)
        .map(text -> printer.format(new LogLine(pod, Instant.EPOCH, text)))
        .filter(Objects::nonNull)
        .collect(joining());
  }

  @Test
  void bytesSurviveAndALineThatWasCutOffWaitsForTheNextReading() throws IOException {
    String log = TIME + "caf\351\r50%\n" + TIME + "\n" + TIME + "unfinis";
    assertThat(read(secondPod(1, false), log, false))
        .extracting(LogLine::text)
        .containsExactly("caf\351\r50%", "");
    assertThat(read(secondPod(1, false), log, true)).extracting(LogLine::text).endsWith("unfinis");
  }

  @Test
  void aRankIsKnownByItsTagOrByHavingAPodToItself() {
    assertThat(printed(secondPod(2, true), Set.of(3), "[2] no", "[3] [2] yes"))
        .isEqualTo("[3] [2] yes\n");
    assertThat(printed(secondPod(1, false), Set.of(1), "[7] the program's own"))
        .isEqualTo("[1] [7] the program's own\n");
    assertThat(printed(secondPod(2, false), Set.of(3), "either")).isEqualTo("[2-3] either\n");
  }

  @Test
  void aSecondReadingRepeatsNothingAndLosesNothing() {
    Bookmark bookmark = new Bookmark();
    assertThat(bookmark.rewind()).isNull();
    assertThat(fresh(bookmark, 900, 1200, 1100, 1500, 1500)).hasSize(5);
    assertThat(bookmark.rewind()).isEqualTo(Instant.ofEpochSecond(1));
    assertThat(fresh(bookmark, 1200, 1100, 1500, 1500, 1500, 1400, 1700))
        .containsExactly(1500L, 1400L, 1700L);
  }

  private static List<Long> fresh(Bookmark bookmark, long... millis) {
    return LongStream.of(millis)
        .filter(time -> bookmark.isNew(Instant.ofEpochMilli(time)))
        .boxed()
        .toList();
  }

  @Test
  void aProfileIsTakenOutOfTheLogEvenAfterAnUnfinishedLine() {
    String profile = new RankProfile(1, 4, 2, 9, Map.of(), Map.of(), Map.of(), Map.of()).encode();
    List<String> passed = new ArrayList<>();
    ProfileFilter sieve = new ProfileFilter(null, line -> passed.add(line.untagged()));
    for (String text :
        List.of("[2] " + profile, "[2] done" + profile, "[2] " + RankProfile.MARK + "?")) {
      sieve.accept(new LogLine(secondPod(2, true), Instant.EPOCH, text));
    }
    assertThat(passed).containsExactly("done", RankProfile.MARK + "?");
  }

  @Test
  void ranksAreNumbersOrRanges() {
    assertThat(LogsCommand.parse(List.of("0", "5-7"), 8)).containsExactlyInAnyOrder(0, 5, 6, 7);
    for (String bad : List.of("8", "3-1", "-1", "x", "", "99999999999")) {
      assertThatThrownBy(() -> LogsCommand.parse(List.of(bad), 8))
          .hasMessageContaining("from 0 to 7");
    }
  }
}

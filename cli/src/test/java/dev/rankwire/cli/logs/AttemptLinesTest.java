package dev.rankwire.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.pmi.protocol.RestartMarker;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a log here, a number stands for that attempt's marker, and a letter for a rank's line. */
class AttemptLinesTest {
  @ParameterizedTest
  @CsvSource({
    "ab2cd3ef, 1, -1, ab",
    "ab2cd3ef, 2, -1, cd",
    "ab2cd3ef, 3, -1, ef",
    "ab2cd3ef, 2, 1, d",
    "ab2cd3ef, 2, 0, ''",
    "ab2cd3ef, 2, 9, cd",
    "ab23ef, 2, -1, ''",
    "ab2cd3ef, 4, -1, absent",
    "d3ef, 2, -1, d",
    "d3ef, 1, -1, absent",
    "ef, 7, -1, ef",
    "ef, 1, -1, absent"
  })
  void anAttemptHasTheLinesBetweenItsMarkerAndTheNext(
      String log, int attempt, int tail, String expected) throws IOException {
    AttemptLines lines = AttemptLines.scan(reader(log), attempt, 7, tail);
    assertThat(lines.isFound() ? wanted(lines, log) : "absent").isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"ab2cd, 2, ab2cde3f, cde3f", "ab2cd, 3, ab2cd3ef, 3ef"})
  void followingGoesOnThroughLaterAttempts(String early, int attempt, String log, String expected)
      throws IOException {
    assertThat(wanted(AttemptLines.scan(reader(early), attempt, 7, -1).andLater(), log))
        .isEqualTo(expected);
  }

  private static String wanted(AttemptLines lines, String log) throws IOException {
    StringBuilder wanted = new StringBuilder();
    LogReader reader = reader(log);
    for (int at = 0; at < log.length(); at++) {
      if (lines.wants(reader.next())) {
        wanted.append(log.charAt(at));
      }
    }
    return wanted.toString();
  }

  private static LogReader reader(String log) {
    List<String> lines = new ArrayList<>();
    for (int at = 0; at < log.length(); at++) {
      char each = log.charAt(at);
      String text = Character.isDigit(each) ? RestartMarker.lineOf(each - '0') : "" + each;
      lines.add(Instant.ofEpochMilli(lines.size()) + " " + text);
    }
    byte[] bytes = String.join("\n", lines).getBytes(UTF_8);
    return new LogReader(new RankPod(new Pod(), 1), new ByteArrayInputStream(bytes), true);
  }
}

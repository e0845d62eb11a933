package dev.rankwire.agent.inquiry;

import dev.rankwire.pmi.protocol.RankDump;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One rank's {@link RankDump}, as the line that an agent sends to {@code rankwire why}.
 *
 * @param job tells the jobs on one machine apart
 * @param size how many ranks that job started with
 */
public record Answer(String job, int size, int rank, RankDump dump) {
  private static final Pattern LINE =
      Pattern.compile("rank (\\S+) ([0-9]{1,8}) ([0-9]{1,8}) (.*)", Pattern.DOTALL);

  public String encode() {
    return "rank " + job + " " + size + " " + rank + " " + dump.encode();
  }

  /** Skips other lines, such as a JVM's own messages. Throws {@link ProtocolException}. */
  public static List<Answer> parseAll(String text) {
    return text.lines()
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .map(
            line ->
                new Answer(
                    line.group(1),
                    Integer.parseInt(line.group(2)),
                    Integer.parseInt(line.group(3)),
                    RankDump.parse(line.group(4))))
        .toList();
  }
}

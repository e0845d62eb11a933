package dev.rankwire.cli.text;

import dev.rankwire.agent.inquiry.RankRanges;
import dev.rankwire.pmi.protocol.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;

/** Small values as a person would write them. */
public final class Words {
  private static final int MAX_LINE_LENGTH = 4000;

  private Words() {}

  /** One line that cannot steer a terminal. */
  public static String plain(String text) {
    return Text.oneLine(text, MAX_LINE_LENGTH);
  }

  /** One word of a command that the user may paste into a shell. */
  public static String forShell(String word) {
    return word.matches("[-\\w@%+=:,./]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Writes a line of Rankwire's own to standard error. */
  public static void remark(String text) {
    System.err.println("rankwire: " + plain(text));
  }

  /** As in {@code 45s}, {@code 3m20s}, {@code 5h2m} and {@code 3d4h}. */
  public static String duration(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + "d" + time.toHoursPart() + "h";
    } else if (time.toHours() > 0) {
      return time.toHours() + "h" + time.toMinutesPart() + "m";
    } else if (time.toMinutes() > 0) {
      return time.toMinutes() + "m" + time.toSecondsPart() + "s";
    }
    return Math.max(0, time.toSeconds()) + "s";
  }

  /** As in {@code 512 B} and {@code 20.0 MiB}. */
  public static String bytes(long count) {
    if (count < 1024) {
      return count + " B";
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(count)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %ciB", count / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
  }

  public static String age(String timestamp, Instant now) {
    return duration(Duration.between(Instant.parse(timestamp), now));
  }

  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** As in {@code rank 3} and {@code ranks 0-2, 5}. */
  public static String ranks(Collection<Integer> ranks) {
    return RankRanges.named(ranks);
  }

  public static String ranges(Collection<Integer> numbers) {
    return RankRanges.of(numbers);
  }
}

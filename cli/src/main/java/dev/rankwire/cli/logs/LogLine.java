package dev.rankwire.cli.logs;

import dev.rankwire.cli.cluster.RankPod;
import java.time.Instant;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a pod's log.
 *
 * @param text one character for each byte, so that any encoding survives, and with no line break
 */
public record LogLine(RankPod pod, Instant time, String text) {
  private static final Pattern TAG = Pattern.compile("\\[([0-9]{1,9})] ");

  /** The rank that wrote it. Empty for the agent's own lines, and where the log does not say. */
  public OptionalInt rank() {
    if (!pod.tagsOutput()) {
      return pod.ranksPerPod() == 1 ? OptionalInt.of(pod.firstRank()) : OptionalInt.empty();
    }
    Matcher tag = TAG.matcher(text);
    return tag.lookingAt() ? OptionalInt.of(Integer.parseInt(tag.group(1))) : OptionalInt.empty();
  }

  /** Whether the agent wrote it, as far as the log tells. */
  public boolean isRemark() {
    return pod.tagsOutput() && text.startsWith("rankwire: ");
  }

  /** What the rank wrote. */
  public String untagged() {
    Matcher tag = TAG.matcher(text);
    return pod.tagsOutput() && tag.lookingAt() ? text.substring(tag.end()) : text;
  }
}

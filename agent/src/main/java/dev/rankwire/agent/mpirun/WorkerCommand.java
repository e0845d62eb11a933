package dev.rankwire.agent.mpirun;

import dev.rankwire.agent.process.RawText;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A worker's own command, which was written for a launcher that needs sshd. Its script may prepare
 * the pod first, and counts on no command arriving until it has started sshd.
 */
record WorkerCommand(List<String> words) {
  private static final Pattern SSHD_BY_PATH =
      Pattern.compile(
          "(?<![\\w/.-])((/usr(/local)?)?/s?bin/sshd|(service +|/etc/init\\.d/)sshd? +(re)?start)(?![\\w.-])");

  /** Where a command's name stands, so that a script which only speaks of sshd is not awaited. */
  private static final Pattern SSHD_BY_NAME =
      Pattern.compile("(^|[;&|(\\n]|\\bexec )\\s*sshd($|[\\s;&|)])");

  /** There is nothing to run then, since the agent does all that sshd would. */
  boolean isOnlySshd() {
    return words.getFirst().equals("sshd") || words.getFirst().endsWith("/sshd");
  }

  boolean startsSshd() {
    return words.stream()
        .anyMatch(word -> SSHD_BY_PATH.matcher(word).find() || SSHD_BY_NAME.matcher(word).find());
  }

  /** A plain {@code sshd} finds the stand-in on the PATH. */
  List<String> withStandIn(Path sshd) {
    String path = Matcher.quoteReplacement(RawText.of(sshd.toString()));
    return words.stream().map(word -> SSHD_BY_PATH.matcher(word).replaceAll(path)).toList();
  }
}

package dev.rankwire.agent.inspect;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One rank's figures for {@code rankwire top}, as a line of text.
 *
 * @param cpuPercent of one core
 * @param mpi null for a rank that cannot say
 */
public record RankUsage(int rank, int cpuPercent, long residentBytes, @Nullable Mpi mpi) {
  /** The share of time in MPI, and bytes in a second. */
  public record Mpi(int percent, long sent, long received) {
    static Optional<Mpi> parse(String text) {
      if (!text.matches("[0-9]{1,3}( [0-9]{1,15}){2}")) {
        return Optional.empty();
      }
      String[] words = text.split(" ", -1);
      return Optional.of(
          new Mpi(Integer.parseInt(words[0]), Long.parseLong(words[1]), Long.parseLong(words[2])));
    }
  }

  String encode() {
    String own = mpi == null ? "-" : mpi.percent + " " + mpi.sent + " " + mpi.received;
    return "usage " + rank + " " + cpuPercent + " " + residentBytes + " " + own;
  }

  /** Empty for other lines, such as a JVM's own messages. */
  public static Optional<RankUsage> parse(String line) {
    if (!line.matches("usage( [0-9]{1,8}){2} [0-9]{1,15} .*")) {
      return Optional.empty();
    }
    String[] words = line.split(" ", 5);
    return Optional.of(
        new RankUsage(
            Integer.parseInt(words[1]),
            Integer.parseInt(words[2]),
            Long.parseLong(words[3]),
            Mpi.parse(words[4]).orElse(null)));
  }
}

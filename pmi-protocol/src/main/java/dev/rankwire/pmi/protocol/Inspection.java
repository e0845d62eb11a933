package dev.rankwire.pmi.protocol;

import java.util.Optional;

/**
 * A request to a running Java rank. The reply goes straight into a memfd of the asker's, so that it
 * may be long. Its first byte, which is written last, says how the request ended.
 *
 * @param seconds how long the rank measures
 * @param reply the memfd, as {@code /proc/PID/fd/N}
 */
public record Inspection(Subject subject, int seconds, String reply) {
  public static final String REPLY_NAME = "rankwire-reply";
  public static final int MAX_SECONDS = 3600;
  public static final byte PENDING = 0;
  public static final byte ANSWERED = 1;

  /** The rest of the reply says why, in words that can follow "rank 3". */
  public static final byte REFUSED = 2;

  /** What the rest of the reply is. */
  public enum Subject {
    /** The percentage of time in MPI, and the bytes sent and received in a second. */
    ACTIVITY,
    THREADS,
    FLIGHT_RECORDING,
    /** A {@link RankProfile}. */
    PROFILE
  }

  public String encode() {
    return subject + " " + seconds + " " + reply;
  }

  /** Empty for anything that {@link #encode} did not write. */
  public static Optional<Inspection> parse(String text) {
    for (Subject subject : Subject.values()) {
      if (text.matches(subject + " [0-9]{1,4} /proc/[0-9]+/fd/[0-9]+")) {
        String[] words = text.split(" ", -1);
        return Optional.of(new Inspection(subject, Integer.parseInt(words[1]), words[2]));
      }
    }
    return Optional.empty();
  }
}

package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one rank measured, as one line of ASCII, so that it can travel in a log.
 *
 * @param nanos from the end of Init to the end of Finalize
 * @param calls by MPI method
 * @param slowCalls those of at least {@link #SLOW_NANOS}, by method and line of the program
 * @param sent messages and bytes by the rank that they went to
 * @param sizes messages and bytes by the number of bits in their size
 */
public record RankProfile(
    int attempt,
    int size,
    int rank,
    long nanos,
    Map<String, Sum> calls,
    Map<String, Sum> slowCalls,
    Map<Integer, Sum> sent,
    Map<Integer, Sum> sizes) {
  /** The variable that turns profiling on: {@link #TO_LOG}, or the path of a {@link #FILE_NAME}. */
  public static final String VARIABLE = "RANKWIRE_PROFILE";

  public static final String TO_LOG = "log";

  /** The name of the launcher's file in memory, to which ranks on its machine append. */
  public static final String FILE_NAME = "rankwire-profile";

  public static final String MARK = "rankwire-profile:1 ";
  public static final long SLOW_NANOS = 1_000_000;
  private static final int MAX_SIZE = 1 << 24;

  /** How many things, and how many nanoseconds or bytes they came to. */
  public record Sum(long count, long total) {
    public static final Sum ZERO = new Sum(0, 0);

    public Sum plus(Sum other) {
      return new Sum(count + other.count, total + other.total);
    }
  }

  public String encode() {
    return MARK
        + Stream.of(
                attempt,
                size,
                rank,
                nanos,
                encode(calls),
                encode(slowCalls),
                encode(sent),
                encode(sizes),
                "end")
            .map(String::valueOf)
            .collect(joining(" "));
  }

  /** Empty unless {@code line} starts with a whole profile. */
  public static Optional<RankProfile> parse(String line) {
    String[] fields =
        line.startsWith(MARK) ? line.substring(MARK.length()).split(" ", -1) : new String[0];
    if (fields.length != 9) {
      return Optional.empty();
    }
    try {
      RankProfile profile =
          new RankProfile(
              Integer.parseInt(fields[0]),
              Integer.parseInt(fields[1]),
              Integer.parseInt(fields[2]),
              Long.parseUnsignedLong(fields[3]),
              parse(fields[4], name -> name),
              parse(fields[5], name -> name),
              parse(fields[6], Integer::valueOf),
              parse(fields[7], Integer::valueOf));
      return Optional.of(profile).filter(RankProfile::isPossible);
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  private boolean isPossible() {
    return size <= MAX_SIZE
        && rank >= 0
        && rank < size
        && sent.keySet().stream().allMatch(peer -> peer >= 0 && peer < size)
        && sizes.keySet().stream().allMatch(bits -> bits >= 0 && bits < Long.SIZE - 1);
  }

  private static String encode(Map<?, Sum> sums) {
    return sums.entrySet().stream()
        .map(
            each ->
                URLEncoder.encode(each.getKey().toString(), UTF_8)
                    + ":"
                    + each.getValue().count
                    + ":"
                    + each.getValue().total)
        .collect(joining(","));
  }

  private static <K> Map<K, Sum> parse(String text, Function<String, K> key) {
    Map<K, Sum> sums = new HashMap<>();
    for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] parts = entry.split(":", -1);
      if (parts.length != 3) {
        throw new IllegalArgumentException(entry);
      }
      sums.put(
          key.apply(URLDecoder.decode(parts[0], UTF_8)),
          new Sum(Long.parseUnsignedLong(parts[1]), Long.parseUnsignedLong(parts[2])));
    }
    return sums;
  }
}

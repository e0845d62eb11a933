package dev.rankwire.pmi.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an agent leaves as its container's termination message, so that the outcome is known even if
 * no server was listening. The text is lines of {@code name: value}; readers skip unknown names.
 *
 * @param failure the attempt's first failure as this agent learnt it, or null after a success
 * @param firstFailure whether that failure happened in this pod
 * @param terminationRequested whether any pod of the attempt was told to stop before it ended
 * @param transports what this pod's ranks used
 * @param lastOutput the last lines of the failed rank, in its own pod only
 * @param attempt whose outcome it is, or 0 in a pod that runs only one
 */
public record PodOutcome(
    @Nullable Failure failure,
    boolean firstFailure,
    boolean terminationRequested,
    List<String> transports,
    List<String> warnings,
    List<String> lastOutput,
    int attempt) {

  /** The kubelet keeps 12 KiB for a whole pod, so this fits a pod of six containers. */
  public static final int MAX_BYTES = 2048;

  private static final int MAX_LINE_LENGTH = 240;
  private static final String HEADER = "rankwire-outcome: 1\n";

  public PodOutcome {
    transports = List.copyOf(transports);
    warnings = List.copyOf(warnings);
    lastOutput = List.copyOf(lastOutput);
  }

  public PodOutcome(
      @Nullable Failure failure,
      boolean firstFailure,
      boolean terminationRequested,
      List<String> transports,
      List<String> warnings,
      List<String> lastOutput) {
    this(failure, firstFailure, terminationRequested, transports, warnings, lastOutput, 0);
  }

  public PodOutcome ofAttempt(int number) {
    return new PodOutcome(
        failure, firstFailure, terminationRequested, transports, warnings, lastOutput, number);
  }

  /** Whether the pod ended before it had heard of this attempt, for which it was kept. */
  public boolean precedes(int number) {
    return attempt != 0 && attempt < number;
  }

  /** The agent's own exit status. */
  public int exitStatus() {
    return failure == null ? 0 : failure.status();
  }

  /** What two pods say of one attempt. The pod where it failed knows most. */
  public PodOutcome mergedWith(PodOutcome other) {
    PodOutcome best = other.firstFailure && !firstFailure ? other : this;
    return new PodOutcome(
        best.failure,
        best.firstFailure,
        terminationRequested || other.terminationRequested,
        best.transports,
        best.warnings,
        best.lastOutput);
  }

  /** At most {@link #MAX_BYTES} of UTF-8: the oldest output, then warnings, make room. */
  public String encode() {
    StringBuilder text = new StringBuilder(HEADER);
    if (attempt != 0) {
      text.append(line("attempt", attempt));
    }
    if (failure != null) {
      text.append(line("kind", failure.kind()))
          .append(line("pod", failure.pod()))
          .append(line("rank", failure.rank()))
          .append(line("status", failure.status()))
          .append(line("cause", failure.cause()));
    }
    text.append(line("first-failure", firstFailure))
        .append(line("termination-requested", terminationRequested));
    appendNewest(text, "transport", transports, MAX_BYTES);
    appendNewest(text, "warning", warnings, lastOutput.isEmpty() ? MAX_BYTES : MAX_BYTES / 2);
    appendNewest(text, "output", lastOutput, MAX_BYTES);
    return text.toString();
  }

  /** Empty if {@code text} is not an agent's, as when the container was killed outright. */
  public static Optional<PodOutcome> parse(@Nullable String text) {
    // The kubelet puts the container runtime's own message, if there is one, in front.
    int start = text == null ? -1 : text.indexOf(HEADER);
    if (text == null || start < 0) {
      return Optional.empty();
    }
    Map<String, List<String>> fields = new HashMap<>();
    for (String line : text.substring(start).lines().toList()) {
      int colon = line.indexOf(": ");
      if (colon > 0) {
        fields
            .computeIfAbsent(line.substring(0, colon), _ -> new ArrayList<>())
            .add(line.substring(colon + 2));
      }
    }
    try {
      return Optional.of(
          new PodOutcome(
              fields.containsKey("kind") ? failureOf(fields) : null,
              Boolean.parseBoolean(only(fields, "first-failure")),
              Boolean.parseBoolean(only(fields, "termination-requested")),
              fields.getOrDefault("transport", List.of()),
              fields.getOrDefault("warning", List.of()),
              fields.getOrDefault("output", List.of()),
              fields.containsKey("attempt") ? Integer.parseInt(only(fields, "attempt")) : 0));
    } catch (IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  private static Failure failureOf(Map<String, List<String>> fields) {
    return new Failure(
        Failure.Kind.valueOf(only(fields, "kind")),
        Integer.parseInt(only(fields, "pod")),
        Integer.parseInt(only(fields, "rank")),
        Integer.parseInt(only(fields, "status")),
        only(fields, "cause"));
  }

  private static String only(Map<String, List<String>> fields, String name) {
    List<String> values = fields.get(name);
    if (values == null) {
      throw new IllegalArgumentException(name + " is missing");
    }
    return values.getFirst();
  }

  private static void appendNewest(StringBuilder text, String name, List<String> values, int max) {
    int position = text.length();
    int bytes = text.toString().getBytes(UTF_8).length;
    for (String value : values.reversed()) {
      String line = line(name, Text.oneLine(value, MAX_LINE_LENGTH));
      bytes += line.getBytes(UTF_8).length;
      if (bytes > max) {
        return;
      }
      text.insert(position, line);
    }
  }

  private static String line(String name, Object value) {
    return name + ": " + value + "\n";
  }
}

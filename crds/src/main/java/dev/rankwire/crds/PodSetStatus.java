package dev.rankwire.crds;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * {@code status.attempt.podSet}: which pods are an attempt's, where the spec alone does not say.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record PodSetStatus(
    @JsonPropertyDescription("How many pods the attempt has.") int count,
    @JsonPropertyDescription(
            "The latest attempt that began with new pods only. Those since are restarts in place.")
        int firstAttempt,
    @JsonPropertyDescription("The pods that a restart in place has created, by index.")
        List<Added> added,
    @JsonPropertyDescription(
            "Whether the attempt has ended, and its sound pods wait for a restart in place.")
        boolean kept,
    @JsonPropertyDescription(
            "How many pods there was room for, if the attempt was ended to change the job's size.")
        @Nullable Integer nextCount) {

  /** The length of {@code added} beyond which a job gets new pods only. */
  public static final int MAX_ADDED = 64;

  /** Pods with consecutive indices. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Added(
      @JsonPropertyDescription("The first pod's index.") int from,
      @JsonPropertyDescription("The last pod's index.") int to,
      @JsonPropertyDescription("The attempt that created them.") int attempt) {}

  /** Of an attempt that creates all its pods. */
  public static PodSetStatus allNew(int attempt, int count) {
    return new PodSetStatus(count, attempt, List.of(), false, null);
  }

  /**
   * The attempt that created the pod with this index, as in its label {@link PodLabels#ATTEMPT}.
   */
  public int creatorOf(int index) {
    for (Added range : added) {
      if (range.from() <= index && index <= range.to()) {
        return range.attempt();
      }
    }
    return firstAttempt;
  }

  /** Of a restart in place, which creates a pod for each index whose pod it does not keep. */
  public PodSetStatus restarted(int attempt, int pods, IntPredicate keeps) {
    List<Added> ranges = new ArrayList<>();
    for (int index = 0; index < pods; index++) {
      int creator = keeps.test(index) ? creatorOf(index) : attempt;
      Added last = ranges.isEmpty() ? null : ranges.getLast();
      if (last != null && last.to() == index - 1 && last.attempt() == creator) {
        ranges.set(ranges.size() - 1, new Added(last.from(), index, creator));
      } else if (creator != firstAttempt) {
        ranges.add(new Added(index, index, creator));
      }
    }
    return new PodSetStatus(pods, firstAttempt, List.copyOf(ranges), false, null);
  }

  public PodSetStatus keeping(boolean keeps) {
    return new PodSetStatus(count, firstAttempt, added, keeps, nextCount);
  }

  public PodSetStatus followedBy(int pods) {
    return new PodSetStatus(count, firstAttempt, added, kept, pods);
  }
}

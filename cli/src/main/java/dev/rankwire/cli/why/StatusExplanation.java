package dev.rankwire.cli.why;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.rankwire.cli.cluster.AttemptHistory;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.RankPod;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.Reason;
import dev.rankwire.pmi.protocol.RankProfile;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimVolumeSource;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Explains a job whose ranks are not running, and names the remedy. */
final class StatusExplanation {
  private static final int MAX_PODS_ASKED = 3;

  private final JobView view;
  private final Function<HasMetadata, List<Event>> events;
  private final Predicate<String> isBound;
  private final String options;
  private final List<String> lines = new ArrayList<>();

  /**
   * Explains {@code view}.
   *
   * @param isBound whether the PersistentVolumeClaim of that name exists and has a volume
   * @param options those that a further command needs to find the job
   */
  StatusExplanation(
      JobView view,
      Function<HasMetadata, List<Event>> events,
      Predicate<String> isBound,
      String options) {
    this.isBound = isBound;
    this.view = view;
    this.events = events;
    this.options = options;
  }

  List<String> lines() {
    if (!view.isObserved()) {
      return List.of(
          view.name() + " waits for the operator, which has not seen its latest spec.",
          JobView.OPERATOR_ADVICE);
    }
    lines.add("%s %s: %s".formatted(view.name(), predicate(), view.message()));
    if (view.phase() == Phase.Pending || view.phase() == Phase.Starting) {
      describePods();
    }
    FailureStatus failure = view.status().failure();
    if (failure != null && view.phase() != Phase.Succeeded) {
      describe(failure);
    }
    lines.addAll(new AttemptHistory(view).lines(options));
    view.warnings().forEach(warning -> lines.add("Warning: " + warning));
    unboundClaims().or(this::remedy).ifPresent(lines::add);
    return lines;
  }

  private Optional<String> remedy() {
    FailureStatus failure = view.status().failure();
    String pod = failure == null ? null : failure.pod();
    return Optional.of(Remedies.of(view.reason()))
        .filter(remedy -> !remedy.isEmpty())
        .map(
            remedy ->
                remedy
                    .replace("JOB", view.name() + options)
                    .replace("POD ", requireNonNullElse(pod, "POD") + options + " "));
  }

  /** To the operator, a pod that waits for a volume looks like one that waits for a node. */
  private Optional<String> unboundClaims() {
    List<String> claims =
        view.pods().stream()
            .filter(pod -> pod.node() == null && view.reason() != Reason.DoesNotFit)
            .limit(1)
            .flatMap(pod -> pod.pod().getSpec().getVolumes().stream())
            .map(Volume::getPersistentVolumeClaim)
            .filter(Objects::nonNull)
            .map(PersistentVolumeClaimVolumeSource::getClaimName)
            .filter(isBound.negate())
            .toList();
    return claims.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Its claim %s does not exist, or has no volume yet. A volume may come only once the pods have nodes. See: kubectl describe pvc %s%s"
                .formatted(String.join(" or ", claims), String.join(" ", claims), options));
  }

  private String predicate() {
    return switch (view.phase()) {
      case Failed -> "has failed";
      case Succeeded -> "has succeeded";
      default -> "is " + view.phase().name().toLowerCase(Locale.ROOT);
    };
  }

  /** A missing volume or a full disk shows in a pod's events, and nowhere in the job's status. */
  private void describePods() {
    Map<String, List<RankPod>> byState = new TreeMap<>();
    view.pods()
        .forEach(pod -> byState.computeIfAbsent(pod.state(), _ -> new ArrayList<>()).add(pod));
    byState.forEach(
        (state, pods) -> {
          RankPod first = pods.getFirst();
          lines.add(
              "  %s: %d of %s, such as %s"
                  .formatted(
                      state, pods.size(), Words.count(view.podCount(), "pod"), first.name()));
          if (!first.hasLog()) {
            pods.stream()
                .limit(MAX_PODS_ASKED)
                .flatMap(pod -> latestWarningOf(pod).stream())
                .distinct()
                .filter(warning -> !view.message().contains(warning.strip()))
                .forEach(warning -> lines.add("    " + warning));
          }
        });
    resourcesOfAPod().ifPresent(text -> lines.add("  Each pod asks for " + text + "."));
  }

  private Optional<String> latestWarningOf(RankPod pod) {
    // What came before the kubelet turned to the images is over.
    return events.apply(pod.pod()).reversed().stream()
        .takeWhile(event -> !String.valueOf(event.getReason()).startsWith("Pull"))
        .filter(event -> "Warning".equals(event.getType()) && event.getMessage() != null)
        .filter(event -> pod.node() == null || !"FailedScheduling".equals(event.getReason()))
        .map(Event::getMessage)
        .findFirst();
  }

  private Optional<String> resourcesOfAPod() {
    return view.pods().stream()
        .filter(pod -> pod.node() == null && pod.container().getResources() != null)
        .findFirst()
        .map(
            pod ->
                new TreeMap<>(pod.container().getResources().getRequests())
                    .entrySet().stream()
                        .map(each -> each.getKey() + "=" + each.getValue())
                        .collect(joining(", ")))
        .filter(text -> !text.isEmpty());
  }

  private void describe(FailureStatus failure) {
    boolean listed =
        new AttemptHistory(view)
            .all().stream().anyMatch(ended -> ended.message().contains(failure.message()));
    if (!listed && !view.message().contains(failure.message())) {
      lines.add("The last attempt that failed: " + failure.message());
    }
    if (view.status().restarts() > 0) {
      lines.add("This run has had " + Words.count(view.status().restarts(), "restart") + ".");
    }
    String output = failure.output();
    if (output != null && !output.isBlank()) {
      lines.add("Its last output:");
      output
          .lines()
          .filter(line -> !line.startsWith(RankProfile.MARK))
          .forEach(line -> lines.add("  | " + line));
    }
  }
}

package dev.rankwire.operator.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.EndedAttempt;
import dev.rankwire.crds.FailureStatus;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.Phase;
import dev.rankwire.crds.QueueStatus;
import dev.rankwire.crds.Reason;
import dev.rankwire.operator.pod.StatusReason;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next status, which the policies fill in one after another. */
final class StatusDraft {
  private static final int MAX_MESSAGE_LENGTH = 1000;
  private static final int MAX_REPORTS = 8;

  final Instant now;
  Phase phase = Phase.Pending;
  StatusReason statusReason = new StatusReason(Reason.Created, "the job is new");
  @Nullable String runId;
  int restarts;
  int disruptions;
  List<String> transports = List.of();
  @Nullable Instant startTime;
  @Nullable Instant suspendTime;
  @Nullable Instant completionTime;
  @Nullable Instant retryTime;
  @Nullable Instant queuedTime;
  @Nullable QueueStatus queue;
  @Nullable AttemptStatus attempt;
  @Nullable FailureStatus failure;
  List<EndedAttempt> ended = List.of();
  @Nullable Instant recheck;

  /** Whether the ranks have succeeded, and other work goes on for who knows how long. */
  boolean awaitsContainers;

  /** Whether the run is in a queue that does not let it have pods. */
  boolean awaitsAdmission;

  /** Continues the observed status, or starts afresh if {@code spec.runId} has changed. */
  StatusDraft(Observation seen) {
    now = seen.now();
    runId = seen.job().lifecycle().runId();
    MpiJobStatus status = seen.status();
    if (status == null || status.phase() == null) {
      return;
    }
    attempt = status.attempt();
    if (!Objects.equals(runId, status.runId())) {
      endAttempt(new StatusReason(Reason.Rerun, "an edit of the spec started a new run"));
      return;
    }
    phase = status.phase();
    statusReason =
        new StatusReason(Reason.of(status.reason()), requireNonNullElse(status.message(), ""));
    restarts = status.restarts();
    disruptions = status.disruptions();
    transports = requireNonNullElse(status.transports(), List.of());
    startTime = parse(status.startTime());
    suspendTime = parse(status.suspendTime());
    completionTime = parse(status.completionTime());
    retryTime = parse(status.retryTime());
    queuedTime = parse(status.queuedTime());
    queue = status.queue();
    failure = status.failure();
    ended = requireNonNullElse(status.endedAttempts(), List.of());
  }

  @Nullable AttemptStatus liveAttempt() {
    return attempt != null && attempt.live() ? attempt : null;
  }

  /** Whether the attempt's outcome is about to be known, so that ending it now would lose that. */
  boolean isSettling() {
    return attempt != null && attempt.stage() == AttemptStatus.Stage.Ending && !awaitsContainers;
  }

  void enter(Phase next, StatusReason why) {
    phase = next;
    statusReason = new StatusReason(why.reason(), shorten(why.message()));
  }

  void open(AttemptStatus next) {
    attempt = next;
    transports = List.of();
    retryTime = null;
  }

  /** Advances the attempt, and returns when it reached the stage that it is now in. */
  Instant reach(AttemptStatus.Stage stage) {
    attempt = requireNonNull(attempt).reaching(stage, now);
    return Instant.parse(attempt.since());
  }

  /**
   * Ends the live attempt, if there is one, for a reason that its logs would not explain. Pods that
   * wait for a restart in place are let go.
   */
  void endAttempt(StatusReason why) {
    endAttempt(why, null, false);
  }

  /** {@code pod} is the one to blame. */
  void endAttempt(StatusReason why, @Nullable String pod, boolean keepLogs) {
    AttemptStatus live = liveAttempt();
    if (live == null) {
      keepPods(false);
      return;
    }
    attempt = live.reaching(AttemptStatus.Stage.Ended, now);
    EndedAttempt entry =
        new EndedAttempt(
            live.number(),
            now.toString(),
            why.reason().name(),
            shorten(why.message()),
            pod,
            keepLogs,
            live.restartedInPlace() ? live.firstAttempt() : null);
    ended = Stream.concat(ended.stream(), Stream.of(entry)).toList();
  }

  /** Says whether the ended attempt's sound pods wait for a restart in place. */
  void keepPods(boolean keeps) {
    if (attempt != null && attempt.podSet() != null) {
      attempt = attempt.withPodSet(attempt.podSet().keeping(keeps));
    }
  }

  void finish(Phase outcome, StatusReason why) {
    finish(outcome, why, null);
  }

  void finish(Phase outcome, StatusReason why, @Nullable String pod) {
    endAttempt(why, pod, true);
    enter(outcome, why);
    completionTime = now;
    retryTime = null;
  }

  /** Adds what ranks have reported. Reports only accumulate, because a new server knows less. */
  void learn(List<String> moreTransports, List<String> moreWarnings) {
    AttemptStatus current = requireNonNull(attempt);
    transports =
        Stream.concat(transports.stream(), moreTransports.stream())
            .distinct()
            .sorted()
            .limit(MAX_REPORTS)
            .toList();
    attempt =
        current.withWarnings(
            Stream.concat(current.warnings().stream(), moreWarnings.stream())
                .distinct()
                .limit(MAX_REPORTS)
                .toList());
  }

  boolean hasCome(Instant time) {
    return !now.isBefore(time);
  }

  /** Has the job decided again at {@code deadline}, unless that has already come. */
  void watch(Instant deadline) {
    if (!hasCome(deadline)) {
      recheckAt(deadline);
    }
  }

  void recheckAt(Instant time) {
    recheck = recheck == null || time.isBefore(recheck) ? time : recheck;
  }

  MpiJobStatus build(Observation seen) {
    List<Condition> before =
        seen.status() == null
            ? List.of()
            : requireNonNullElse(seen.status().conditions(), List.of());
    return new MpiJobStatus(
        seen.generation(),
        phase,
        statusReason.reason().name(),
        statusReason.message(),
        runId,
        seen.jobAsIn(attempt).rankCount(),
        restarts,
        disruptions,
        transports.isEmpty() ? null : transports,
        format(startTime),
        format(suspendTime),
        format(completionTime),
        format(retryTime),
        attempt,
        failure,
        ended.isEmpty() ? null : ended,
        Conditions.of(phase, statusReason, seen.generation(), before, now),
        attempt == null ? seen.server().distribution() : null,
        format(queuedTime),
        queue);
  }

  static String shorten(String text) {
    if (text.codePointCount(0, text.length()) <= MAX_MESSAGE_LENGTH) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, MAX_MESSAGE_LENGTH - 3)) + "...";
  }

  private static @Nullable Instant parse(@Nullable String time) {
    return time == null ? null : Instant.parse(time);
  }

  private static @Nullable String format(@Nullable Instant time) {
    return time == null ? null : time.toString();
  }
}

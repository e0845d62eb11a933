package dev.rankwire.crds;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The reasons in a job's status and Events. The constants are spelt as they are there. */
public enum Reason {
  // The ordinary course of a job
  Created,
  CreatingPods,
  Queued,
  Admitted,
  Evicted,
  Deactivated,
  Scheduling,
  PodsStarting,
  RanksStarted,
  AttemptEnding,
  AwaitingContainers,
  RanksSucceeded,
  Suspended,
  Resumed,
  Rerun,
  OldPodsStopping,
  RestartingInPlace,
  Shrinking,
  Growing,

  // What keeps an attempt from starting
  QuotaExceeded,
  CreationRefused,
  TooManyPods,
  Unschedulable,
  WaitingForTurn,
  DoesNotFit,
  PodsGivenBack,
  ImageUnavailable,
  ContainerCannotStart,
  ServerUnreachable,
  StopUnconfirmed,

  // The program's own failures
  RankFailed,
  AgentFailed,
  AgentDidNotRun,
  OutOfMemory,
  OutOfDisk,
  ContainerKilled,
  ContainerFailed,
  InitContainerFailed,
  PodDeadlineExceeded,
  StartupTimeout,

  // Disruptions
  PodDeleted,
  PodDisrupted,
  PodTerminated,
  PodUnreachable,
  NodeLost,

  // Failures that no restart follows
  InvalidSpec,
  JobTooLarge,
  DeadlineExceeded,

  // Only in Events
  RdmaFallback,
  RankWarning,
  FieldNotHonoured,
  StartedElsewhere,
  WouldRunAgain,

  /** None, or one that a later release wrote. The CRD therefore has reasons as plain strings. */
  Unknown;

  public static Reason of(@Nullable String stored) {
    return Arrays.stream(values())
        .filter(reason -> reason.name().equals(stored))
        .findFirst()
        .orElse(Unknown);
  }
}

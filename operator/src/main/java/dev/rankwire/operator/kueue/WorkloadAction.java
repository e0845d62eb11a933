package dev.rankwire.operator.kueue;

/** What the operator does to a Workload: the duties that Kueue leaves to a job's controller. */
public enum WorkloadAction {
  CREATE,
  /** Rewrites the spec of one that has no quota. */
  UPDATE,
  DELETE,
  /** Gives back the quota of an evicted one, which then waits in its old place. */
  RELEASE,
  /** Gives back any quota, and keeps Kueue from admitting it. */
  HOLD,
  RESUME,
  /** Stops Kueue's timeout for the pods to become ready. */
  PODS_READY,
  /** Starts Kueue's timeout for them to recover. */
  PODS_NOT_READY,
  SUCCEED,
  FAIL
}

package dev.rankwire.crds;

/** Where a job stands. The constants are spelt as in its status. */
public enum Phase {
  /** Its pods are not all created and placed. */
  Pending,
  /** All pods have a node, and not all ranks have started. */
  Starting,
  Running,
  /** An attempt has failed, and another will follow. */
  Restarting,
  Suspended,
  Succeeded,
  Failed;

  /** A final phase changes only with {@code spec.runId}. */
  public boolean isFinal() {
    return this == Succeeded || this == Failed;
  }
}

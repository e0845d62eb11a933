package dev.rankwire.crds.job;

import org.jspecify.annotations.Nullable;

/**
 * Where a job's own kind keeps the settings that advice names.
 *
 * @param startupTimeout null if the kind has no such field
 * @param assumeStoppedAfter likewise
 */
public record FieldPaths(
    String ranksPerPod,
    String suspend,
    String activeDeadline,
    @Nullable String startupTimeout,
    @Nullable String assumeStoppedAfter) {
  static final FieldPaths NATIVE =
      new FieldPaths(
          "spec.ranksPerPod",
          "spec.suspend",
          "spec.activeDeadlineSeconds",
          "spec.startupTimeoutSeconds",
          "spec.failurePolicy.assumeStoppedAfterSeconds");
}

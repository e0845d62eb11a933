package dev.rankwire.operator.kueue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.operator.pod.KueueMarks;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job's labels ask of Kueue.
 *
 * @param priorityClass a WorkloadPriorityClass
 * @param maxSeconds the limit on execution time, as the user wrote it
 */
public record QueueRequest(
    String workload, String queue, @Nullable String priorityClass, @Nullable String maxSeconds) {
  /** The LocalQueue of a job that names none, in a namespace that has it. */
  public static final String DEFAULT_QUEUE = "default";

  static final String PRIORITY_CLASS = KueueMarks.PREFIX + "priority-class";
  static final String MAX_SECONDS = KueueMarks.PREFIX + "max-exec-time-seconds";

  /** Kueue puts a Workload's name into labels, whose values have at most 63 characters. */
  private static final int MAX_PREFIX_LENGTH = 48;

  public static QueueRequest of(
      ObjectMeta owner, JobDescription job, String workload, String queue) {
    return new QueueRequest(
        workload,
        queue,
        label(owner, job, PRIORITY_CLASS).orElse(null),
        label(owner, job, MAX_SECONDS).orElse(null));
  }

  public static Optional<String> namedQueue(ObjectMeta owner, JobDescription job) {
    return label(owner, job, PodLabels.KUEUE_QUEUE);
  }

  /** A new run needs an edit of the spec, so no two runs get the same name. */
  public static String newWorkloadName(ObjectMeta owner) {
    String name = owner.getName();
    String run = owner.getUid() + "/" + owner.getGeneration();
    return "mpijob-%s-%.7s"
        .formatted(
            name.substring(0, Math.min(name.length(), MAX_PREFIX_LENGTH)).replace('.', '-'),
            UUID.nameUUIDFromBytes(run.getBytes(UTF_8)));
  }

  /** A template's label wins over the job's. */
  private static Optional<String> label(ObjectMeta owner, JobDescription job, String name) {
    return Stream.concat(
            job.roles().stream().map(role -> role.template().getMetadata()), Stream.of(owner))
        .filter(Objects::nonNull)
        .map(metadata -> metadata.getLabels().getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}

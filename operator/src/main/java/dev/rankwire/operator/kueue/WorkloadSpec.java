package dev.rankwire.operator.kueue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import dev.rankwire.operator.pod.AttemptObjects;
import dev.rankwire.operator.pod.KueueMarks;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Builds a run's Workload, with one pod set for each role. */
public final class WorkloadSpec {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String PROVISIONING = "provreq." + KueueMarks.PREFIX;

  private WorkloadSpec() {}

  /** A priority, and the WorkloadPriorityClass or PriorityClass that gives it. */
  public record Priority(String group, String kind, String name, int value) {}

  /**
   * The Workload's {@code metadata}. It has no finalizer, so deleting a job never waits for the
   * operator.
   */
  public static ObjectMeta metadata(
      ObjectMeta owner, JobDescription job, String name, WorkloadTerms terms) {
    Map<String, String> annotations = new HashMap<>(owner.getAnnotations());
    annotations.keySet().removeIf(key -> !key.startsWith(PROVISIONING));
    annotations.put(WorkloadTerms.ANNOTATION, JSON.valueToTree(terms).toString());
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(owner.getNamespace())
        .addToLabels(PodLabels.JOB, job.name())
        .addToLabels(PodLabels.JOB_UID, owner.getUid())
        .addToLabels(KueueMarks.PREFIX + "job-uid", owner.getUid())
        .withAnnotations(annotations)
        .withOwnerReferences(AttemptObjects.ownedBy(owner, job))
        .build();
  }

  /**
   * The Workload's {@code spec}. What is not set is null, so it also serves as a merge patch. Kueue
   * adds the LimitRanges' defaults and the RuntimeClass's overhead itself.
   *
   * @param pod builds the pod with an index
   * @throws InvalidJobException if the limit on execution time is not a number of seconds
   */
  public static ObjectNode of(
      JobDescription job, WorkloadTerms terms, @Nullable Priority priority, IntFunction<Pod> pod) {
    ObjectNode spec = JSON.createObjectNode();
    spec.put("queueName", terms.queue());
    spec.put("maximumExecutionTimeSeconds", seconds(terms.maxSeconds()));
    spec.put("priority", priority == null ? 0 : priority.value());
    spec.putNull("priorityClassRef");
    if (priority != null) {
      spec.putObject("priorityClassRef")
          .put("group", priority.group())
          .put("kind", priority.kind())
          .put("name", priority.name());
    }
    int first = 0;
    for (Role role : job.roles()) {
      Pod example = pod.apply(first);
      ObjectNode podSet = spec.withArrayProperty("podSets").addObject();
      podSet.put("name", role.name()).put("count", role.pods());
      // Only the last role shrinks, and Kueue cannot leave a pod set out.
      int fewest = Math.max(1, job.minPodCount() - first);
      if (fewest < role.pods()) {
        podSet.put("minCount", fewest);
      }
      podSet.set("topologyRequest", TopologyRequest.of(job, role, terms.topologyAware()).json());
      ObjectNode template = podSet.putObject("template");
      // An autoscaler reads the pods' affinity to each other, which goes by their labels.
      template
          .putObject("metadata")
          .set("labels", JSON.valueToTree(example.getMetadata().getLabels()));
      template.set("spec", JSON.valueToTree(example.getSpec()));
      first += role.pods();
    }
    return spec;
  }

  private static @Nullable Integer seconds(@Nullable String text) {
    if (text != null && !text.matches("0*[1-9]\\d{0,8}")) {
      throw new InvalidJobException(
          "the label %s is \"%s\". Set it to a whole number of seconds above 0."
              .formatted(QueueRequest.MAX_SECONDS, text));
    }
    return text == null ? null : Integer.valueOf(text);
  }
}

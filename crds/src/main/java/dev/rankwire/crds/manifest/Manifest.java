package dev.rankwire.crds.manifest;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import java.util.List;

/**
 * The content of one manifest file.
 *
 * @param otherObjects everything that is not an MPIJob of Rankwire's, each as {@code Kind/name}
 * @param warnings about fields of the jobs that could not be checked
 */
public record Manifest(
    String source, List<MpiJob> jobs, List<String> otherObjects, List<String> warnings) {

  /** The file's MPIJob; throws {@link InvalidJobException} if it has none or several. */
  public MpiJob onlyJob() {
    if (jobs.isEmpty()) {
      String found =
          otherObjects.isEmpty() ? "it is empty" : "it has " + String.join(", ", otherObjects);
      if (found.contains(KubeflowJob.API_VERSION)) {
        found += ". rankwire convert rewrites such a job.";
      }
      throw new InvalidJobException(
          "%s: no object with apiVersion %s and kind %s: %s"
              .formatted(source, MpiJob.API_VERSION, MpiJob.KIND, found));
    }
    if (jobs.size() > 1) {
      List<String> names = jobs.stream().map(job -> job.getMetadata().getName()).toList();
      throw new InvalidJobException(
          "%s: has %d MPIJobs (%s). Put the one to run in a file of its own."
              .formatted(source, jobs.size(), String.join(", ", names)));
    }
    return jobs.getFirst();
  }
}

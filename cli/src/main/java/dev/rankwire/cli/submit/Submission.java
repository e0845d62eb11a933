package dev.rankwire.cli.submit;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;

/**
 * Creates a job and the ConfigMap with its program: both, or neither. The program comes first and
 * goes last, so that however this command ends, no job is left to wait for it.
 */
record Submission(Jobs jobs, MpiJob job, ConfigMap program) {
  MpiJob dryRun() {
    jobs.client().resource(program).dryRun().create();
    return jobs.client().resource(job).dryRun().create();
  }

  MpiJob create() {
    ConfigMap stored = jobs.client().resource(program).create();
    MpiJob created = null;
    try {
      created = jobs.client().resource(job).create();
      ConfigMap owned = new ConfigMapBuilder(stored).build();
      owned.addOwnerReference(created);
      jobs.client().resource(owned).update();
      return created;
    } catch (KubernetesClientException e) {
      withdraw(created != null || !isRefusal(e));
      throw e;
    }
  }

  /** A conflict proves nothing: the client repeats a request whose answer was lost. */
  private static boolean isRefusal(KubernetesClientException failure) {
    return failure.getCode() / 100 == 4 && failure.getCode() != HTTP_CONFLICT;
  }

  private void withdraw(boolean jobMayExist) {
    String name = job.getMetadata().getName();
    try {
      if (jobMayExist) {
        jobs.find(name)
            .filter(this::mountsTheProgram)
            .ifPresent(found -> jobs.client().resource(found).delete());
      }
      jobs.client().resource(program).delete();
    } catch (KubernetesClientException e) {
      Words.remark(
          "the job %s and the ConfigMap %s may be left in the namespace %s"
              .formatted(name, program.getMetadata().getName(), jobs.namespace()));
    }
  }

  /** The ConfigMap's name is random, so it tells this job from another of the same name. */
  private boolean mountsTheProgram(MpiJob found) {
    JsonNode template = found.getSpec().template();
    return template != null
        && template
            .at("/spec/volumes/0/configMap/name")
            .asText()
            .equals(program.getMetadata().getName());
  }
}

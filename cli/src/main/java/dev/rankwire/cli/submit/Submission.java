package dev.rankwire.cli.submit;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates jobs and the object that has their files, or leads to them: all, or none. That object
 * comes first and goes last, so that however this command ends, no job is left to wait for it.
 * Unless {@link #keep} has been called, closing takes everything away again.
 */
final class Submission implements AutoCloseable {
  private final Jobs jobs;
  private final List<MpiJob> manifests;
  private final HasMetadata files;
  private final List<MpiJob> created = new ArrayList<>();
  private @Nullable HasMetadata storedFiles;

  /** A job whose creation failed in a way that leaves open whether it exists. */
  private @Nullable String doubtful;

  private boolean settled;

  Submission(Jobs jobs, List<MpiJob> manifests, HasMetadata files) {
    this.jobs = jobs;
    this.manifests = manifests;
    this.files = files;
  }

  List<MpiJob> dryRun() {
    jobs.client().resource(files).dryRun().create();
    return manifests.stream().map(job -> jobs.client().resource(job).dryRun().create()).toList();
  }

  /** Returns the object with the files, as the cluster has it. */
  HasMetadata create() {
    HasMetadata stored = createFiles();
    manifests.forEach(this::createJob);
    jobs().forEach(stored::addOwnerReference);
    return jobs.client().resource(stored).update();
  }

  synchronized List<MpiJob> jobs() {
    return List.copyOf(created);
  }

  /** For jobs that were created suspended. */
  synchronized void resume() {
    created.replaceAll(
        job ->
            jobs.client()
                .resource(job)
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"suspend\": false}}"));
  }

  synchronized void keep() {
    requireUnsettled();
    settled = true;
  }

  /** A signal calls this too, from another thread. */
  @Override
  public synchronized void close() {
    if (settled || storedFiles == null) {
      settled = true;
      return;
    }
    settled = true;
    try {
      if (doubtful != null) {
        MpiJob found = jobs.client().resources(MpiJob.class).withName(doubtful).get();
        if (found != null && mountsTheFiles(found)) {
          created.add(found);
        }
      }
      created.forEach(job -> jobs.client().resource(job).delete());
      jobs.client().resource(files).delete();
    } catch (KubernetesClientException e) {
      Words.remark(
          "the job %s%s and the %s %s may be left in the namespace %s"
              .formatted(
                  manifests.getFirst().getMetadata().getName(),
                  manifests.size() > 1 ? ", the rest of its sweep," : "",
                  files.getKind(),
                  files.getMetadata().getName(),
                  jobs.namespace()));
    }
  }

  private synchronized HasMetadata createFiles() {
    requireUnsettled();
    storedFiles = jobs.client().resource(files).create();
    return storedFiles;
  }

  private synchronized void createJob(MpiJob job) {
    requireUnsettled();
    try {
      created.add(jobs.client().resource(job).create());
    } catch (KubernetesClientException e) {
      // A conflict proves nothing: the client repeats a request whose answer was lost.
      boolean refused = e.getCode() / 100 == 4 && e.getCode() != HTTP_CONFLICT;
      doubtful = refused ? null : job.getMetadata().getName();
      throw e;
    }
  }

  private void requireUnsettled() {
    if (settled) {
      throw CommandException.failed("interrupted, so nothing was submitted");
    }
  }

  /** The object's name is random, so it tells this job from another of the same name. */
  private boolean mountsTheFiles(MpiJob found) {
    JsonNode template = found.getSpec().template();
    return template != null
        && Stream.of("/spec/volumes/0/configMap/name", "/spec/volumes/0/secret/secretName")
            .anyMatch(field -> template.at(field).asText().equals(files.getMetadata().getName()));
  }
}

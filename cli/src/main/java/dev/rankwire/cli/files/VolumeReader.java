package dev.rankwire.cli.files;

import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Describes a job of one pod that mounts another job's claims, and only waits to be fetched from.
 */
record VolumeReader(JobView job) {
  /** If the command is killed, the reader ends after its wait, and is deleted this much later. */
  private static final int RETENTION_SECONDS = 60;

  /** Whether this path of the job's pods is on a claim, and so outlives them. */
  boolean covers(Path remote) {
    return job.mainContainer().getVolumeMounts().stream()
        .filter(mount -> remote.startsWith(mount.getMountPath()))
        .max(Comparator.comparing(mount -> mount.getMountPath().length()))
        .flatMap(this::claimOf)
        .isPresent();
  }

  MpiJob manifest() {
    Container main = job.mainContainer();
    List<VolumeMount> mounts =
        main.getVolumeMounts().stream().filter(mount -> claimOf(mount).isPresent()).toList();
    PodSpec pod =
        new PodSpecBuilder()
            .withAutomountServiceAccountToken(false)
            // It runs as whoever wrote the files, and where the volumes can be mounted.
            .withSecurityContext(job.podSpec().getSecurityContext())
            .withTolerations(job.podSpec().getTolerations())
            .withVolumes(
                mounts.stream().flatMap(mount -> claimOf(mount).stream()).distinct().toList())
            .withContainers(
                Containers.restricted("main", List.of("true"))
                    .withSecurityContext(main.getSecurityContext())
                    .withResources(Containers.resourcesBeside(main))
                    .withVolumeMounts(mounts)
                    .build())
            .build();
    Results.holdIn(pod);
    MpiJob reader = new MpiJob();
    reader.setMetadata(new ObjectMetaBuilder().withGenerateName("fetch-").build());
    reader.setSpec(
        new KubernetesSerialization()
            .convertValue(
                Map.of(
                    "template", Map.of("spec", pod),
                    "rdma", Map.of("mode", "Disabled"),
                    "ttlSecondsAfterFinished", RETENTION_SECONDS),
                MpiJobSpec.class));
    return reader;
  }

  /** A path with a variable in it differs from pod to pod, so one reader cannot mount it. */
  private Optional<Volume> claimOf(VolumeMount mount) {
    return job.podSpec().getVolumes().stream()
        .filter(volume -> volume.getName().equals(mount.getName()))
        .filter(
            volume -> volume.getPersistentVolumeClaim() != null && mount.getSubPathExpr() == null)
        .findFirst();
  }
}

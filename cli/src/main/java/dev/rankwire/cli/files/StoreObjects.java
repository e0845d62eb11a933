package dev.rankwire.cli.files;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.agent.files.FilesMain;
import dev.rankwire.crds.DistributionStatus;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import java.util.List;
import java.util.Map;

/**
 * The objects of a store. They have the name of the Secret with its key, which owns them, as the
 * jobs own the Secret. So they go with the last job, and the operator need not know of them.
 */
record StoreObjects(HasMetadata secret) {
  static final String LABEL = "rankwire.dev/files";
  static final String CONTAINER = "store";

  /** How long a pod that is told to stop waits for its replacement to copy the archive. */
  private static final long HANDOVER_SECONDS = 300;

  String name() {
    return secret.getMetadata().getName();
  }

  /** Its name resolves to each pod, also to one that is stopping, which may have the only copy. */
  Service service() {
    return new ServiceBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withClusterIP("None")
        .withPublishNotReadyAddresses(true)
        .withSelector(labels())
        .addNewPort()
        .withPort(FilesMain.STORE_PORT)
        .endPort()
        .endSpec()
        .build();
  }

  /** Unlike a StatefulSet, it replaces a pod while that is still stopping. */
  ReplicaSet replicaSet(DistributionStatus distribution, long size, Container job) {
    return new ReplicaSetBuilder()
        .withMetadata(metadata())
        .withNewSpec()
        .withReplicas(1)
        .withNewSelector()
        .withMatchLabels(labels())
        .endSelector()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(labels())
        // A mesh's proxy breaks connections between pods by IP address.
        .addToLabels("sidecar.istio.io/inject", "false")
        .addToAnnotations("linkerd.io/inject", "disabled")
        .addToAnnotations("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")
        .endMetadata()
        .withSpec(pod(distribution, size, job))
        .endTemplate()
        .endSpec()
        .build();
  }

  private PodSpec pod(DistributionStatus distribution, long size, Container job) {
    Container server =
        Containers.restricted(
                CONTAINER, FilesMain.Task.SERVE.command(AgentContract.IMAGE_HOME, name(), size))
            .withImage(distribution.image())
            .withImagePullPolicy(distribution.pullPolicy())
            .withResources(Containers.resourcesBeside(job))
            .withTerminationMessagePolicy("FallbackToLogsOnError")
            .withVolumeMounts(
                Containers.mount("archive", FilesMain.STORE_FOLDER),
                Containers.mount("key", FilesMain.SECRET_FOLDER))
            .build();
    return new PodSpecBuilder()
        .withContainers(server)
        .withAutomountServiceAccountToken(false)
        .withTerminationGracePeriodSeconds(HANDOVER_SECONDS)
        .withImagePullSecrets(
            requireNonNullElse(distribution.pullSecrets(), List.<String>of()).stream()
                .map(LocalObjectReference::new)
                .toList())
        .addNewVolume()
        .withName("archive")
        .withNewEmptyDir()
        .endEmptyDir()
        .endVolume()
        .addNewVolume()
        .withName("key")
        .withNewSecret()
        .withSecretName(name())
        .endSecret()
        .endVolume()
        .withNewAffinity()
        .withNewPodAntiAffinity()
        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
        .withWeight(100)
        .withNewPodAffinityTerm()
        .withTopologyKey("kubernetes.io/hostname")
        .withNewLabelSelector()
        .withMatchLabels(labels())
        .endLabelSelector()
        .endPodAffinityTerm()
        .endPreferredDuringSchedulingIgnoredDuringExecution()
        .endPodAntiAffinity()
        .endAffinity()
        .build();
  }

  private Map<String, String> labels() {
    return Map.of(LABEL, name());
  }

  private ObjectMeta metadata() {
    return new ObjectMetaBuilder()
        .withName(name())
        .withLabels(labels())
        .addNewOwnerReference()
        .withApiVersion(secret.getApiVersion())
        .withKind(secret.getKind())
        .withName(name())
        .withUid(secret.getMetadata().getUid())
        .endOwnerReference()
        .build();
  }
}

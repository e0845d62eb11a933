package dev.rankwire.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.crds.kubeflow.KubeflowStatus;
import dev.rankwire.crds.kubeflow.StoredStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;

/** Lets the commands read a job of Kubeflow's kind as they read a native one. */
final class KubeflowJobs {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private KubeflowJobs() {}

  /** False for a job that another controller runs, which the commands must leave alone. */
  static boolean isRankwires(KubeflowJob job) {
    KubeflowStatus status = statusOf(job);
    boolean unseen = status.conditions() == null || status.conditions().isEmpty();
    return !job.managedElsewhere() && (unseen || StoredStatus.in(status) != null);
  }

  /** For reading only. Its template is the launcher's. It works for a spec that is invalid, too. */
  static MpiJob asNative(KubeflowJob job) {
    JsonNode spec = job.getSpec();
    MpiJob copy = new MpiJob();
    copy.setMetadata(job.getMetadata());
    copy.setStatus(StoredStatus.in(statusOf(job)));
    copy.setSpec(
        JSON.convertValue(
            Map.of(
                "launch", MpiJobSpec.Launch.Mpirun,
                "pods", 1 + spec.at("/mpiReplicaSpecs/Worker/replicas").asInt(0),
                "ranksPerPod", spec.at("/slotsPerWorker").asInt(1),
                "suspend", spec.at("/runPolicy/suspend").asBoolean(),
                "template", spec.at("/mpiReplicaSpecs/Launcher/template")),
            MpiJobSpec.class));
    return copy;
  }

  private static KubeflowStatus statusOf(KubeflowJob job) {
    return requireNonNullElse(job.getStatus(), KubeflowStatus.NONE);
  }
}

package dev.rankwire.operator.pod;

import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.List;

/**
 * What {@code launch: Mpirun} adds to a pod after {@link AgentInjection}: a folder that the agent
 * can write whatever the user id and the root's mode. Through it the agent also owns {@code
 * /etc/hosts}, which is how the job's pods know each other's names with no DNS record.
 */
final class MpirunInjection {
  private static final String VOLUME = "rankwire-mpirun";
  private static final String FOLDER = "/var/run/rankwire";

  private MpirunInjection() {}

  static void apply(Pod pod) {
    PodSpec spec = pod.getSpec();
    Container main = spec.getContainers().getFirst();
    Container installer = spec.getInitContainers().getFirst();
    spec.getVolumes()
        .add(new VolumeBuilder().withName(VOLUME).withNewEmptyDir().endEmptyDir().build());
    for (Container container : List.of(installer, main)) {
      container.getEnv().add(new EnvVar(AgentContract.MPIRUN_FOLDER, FOLDER, null));
      container
          .getVolumeMounts()
          .add(new VolumeMountBuilder().withName(VOLUME).withMountPath(FOLDER).build());
    }
    mountUnlessTaken(main, AgentContract.HOSTS_FILE, "/etc/hosts");
    mountUnlessTaken(main, AgentContract.HOSTFILE_FOLDER, "/etc/mpi");
  }

  private static void mountUnlessTaken(Container main, String part, String path) {
    if (main.getVolumeMounts().stream()
        .noneMatch(own -> String.valueOf(own.getMountPath()).matches(path + "/?"))) {
      main.getVolumeMounts()
          .add(
              new VolumeMountBuilder()
                  .withName(VOLUME)
                  .withSubPath(part)
                  .withMountPath(path)
                  .build());
    }
  }
}

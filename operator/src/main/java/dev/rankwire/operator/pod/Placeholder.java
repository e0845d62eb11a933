package dev.rankwire.operator.pod;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;

/**
 * Turns one of a job's pods into one that the scheduler cannot tell from it, and that runs none of
 * its images. It belongs to no attempt, and has no outcome to record.
 */
final class Placeholder {
  private Placeholder() {}

  static void apply(Pod pod, PodSettings settings) {
    pod.getMetadata().getLabels().remove(PodLabels.ATTEMPT);
    pod.getMetadata().getLabels().put(PodLabels.PLACEHOLDER, "true");
    pod.getMetadata().getFinalizers().remove(PodMarks.FINALIZER);
    pod.getSpec().getInitContainers().replaceAll(container -> idle(container, settings));
    pod.getSpec().getContainers().replaceAll(container -> idle(container, settings));
  }

  private static Container idle(Container real, PodSettings settings) {
    return new ContainerBuilder()
        .withName(real.getName())
        .withImage(settings.distributionImage())
        .withImagePullPolicy(settings.pullPolicy())
        .withCommand(List.of(AgentContract.IMAGE_HOME + "/bin/java", "--version"))
        .withResources(real.getResources())
        .withPorts(real.getPorts())
        .withRestartPolicy(real.getRestartPolicy())
        .withSecurityContext(real.getSecurityContext())
        .build();
  }
}

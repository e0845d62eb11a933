package dev.rankwire.cli.run;

import dev.rankwire.crds.SchedulingSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.Role;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the parts of a manifest that mean something only on a cluster. */
final class LeftOut {
  private final List<String> parts = new ArrayList<>();

  private LeftOut() {}

  static List<String> of(JobDescription job, List<String> otherObjects) {
    LeftOut left = new LeftOut();
    job.roles().forEach(left::addFrom);
    left.add("suspend", job.lifecycle().suspend());
    left.add("minPods", job.lifecycle().minPods() != null);
    left.add("restartStrategy", job.lifecycle().restartsInPlace());
    left.add("scheduling", !job.scheduling().equals(SchedulingSpec.UNSET));
    left.add("rdma.resources", job.rdma().resources() != null);
    left.add("rdma.networks", job.rdma().networks() != null);
    left.parts.addAll(otherObjects);
    return left.parts.stream().distinct().toList();
  }

  private void addFrom(Role role) {
    PodSpec pod = role.template().getSpec();
    Container main = role.mainContainer();
    addIfSet("image", main.getImage());
    add("volumes", !pod.getVolumes().isEmpty());
    addIfSet("workingDir", main.getWorkingDir());
    addIfSet("resources", main.getResources());
    add("envFrom", !main.getEnvFrom().isEmpty());
    main.getEnv()
        .forEach(
            variable -> addIfSet("the variable " + variable.getName(), variable.getValueFrom()));
    pod.getInitContainers().forEach(other -> parts.add("the init container " + other.getName()));
    pod.getContainers().stream()
        .skip(1)
        .forEach(other -> parts.add("the container " + other.getName()));
    addIfSet("securityContext", pod.getSecurityContext());
    addIfSet("securityContext", main.getSecurityContext());
    addIfSet("lifecycle", main.getLifecycle());
    add(
        "probes",
        main.getLivenessProbe() != null
            || main.getReadinessProbe() != null
            || main.getStartupProbe() != null);
    add(
        "node placement",
        pod.getAffinity() != null
            || !pod.getNodeSelector().isEmpty()
            || !pod.getTolerations().isEmpty());
  }

  private void addIfSet(String name, @Nullable Object value) {
    add(name, value != null);
  }

  private void add(String name, boolean present) {
    if (present) {
      parts.add(name);
    }
  }
}

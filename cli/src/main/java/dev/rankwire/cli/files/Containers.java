package dev.rankwire.cli.files;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.List;

/** What the containers that the command describes have in common. */
public final class Containers {
  private Containers() {}

  /** It passes the {@code restricted} Pod Security level, and can name any file. */
  public static ContainerBuilder restricted(String name, List<String> command) {
    return new ContainerBuilder()
        .withName(name)
        .withCommand(command.stream().map(Containers::literal).toList())
        .addToEnv(variable("LANG", "C.UTF-8"))
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        .withAllowPrivilegeEscalation(false)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext();
  }

  public static EnvVar variable(String name, String value) {
    return new EnvVar(name, literal(value), null);
  }

  public static VolumeMount mount(String volume, String folder) {
    return new VolumeMountBuilder().withName(volume).withMountPath(folder).build();
  }

  /**
   * For a pod that works beside a job. It names the resources that the job's container names and no
   * others, since a quota may insist on those and a queue may refuse the rest. It reserves no CPU,
   * which would keep a job that needs whole nodes off its node.
   */
  static ResourceRequirements resourcesBeside(Container job) {
    ResourceRequirements own = new ResourceRequirements();
    if (names(job, "cpu")) {
      own.getRequests().put("cpu", new Quantity("0"));
      own.getLimits().put("cpu", new Quantity("1"));
    }
    if (names(job, "memory")) {
      own.getRequests().put("memory", new Quantity("64Mi"));
      own.getLimits().put("memory", new Quantity("384Mi"));
    }
    return own;
  }

  private static boolean names(Container job, String resource) {
    ResourceRequirements asked = job.getResources();
    return asked != null
        && (asked.getLimits().containsKey(resource) || asked.getRequests().containsKey(resource));
  }

  /** The kubelet would expand {@code $(NAME)}. */
  private static String literal(String text) {
    return text.replace("$", "$$");
  }
}

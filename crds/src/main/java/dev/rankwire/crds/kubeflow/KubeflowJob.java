package dev.rankwire.crds.kubeflow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.MpiJob;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * The resource {@code MPIJob} of {@code kubeflow.org/v2beta1}.
 *
 * <p>The spec stays a JSON tree until {@link KubeflowSpec#of} reads it. The installed CRD may be
 * any release of Kubeflow's, and one job that does not fit this model must not break the watch on
 * all.
 */
@Group(KubeflowJob.GROUP)
@Version(KubeflowJob.VERSION)
@Kind(MpiJob.KIND)
@Singular("mpijob")
@Plural("mpijobs")
public final class KubeflowJob extends CustomResource<JsonNode, KubeflowStatus>
    implements Namespaced {
  public static final String GROUP = "kubeflow.org";
  public static final String VERSION = "v2beta1";
  public static final String API_VERSION = GROUP + "/" + VERSION;

  /** The {@code managedBy} of the controller whose place Rankwire takes. */
  static final String CONTROLLER = GROUP + "/mpi-operator";

  private static final long serialVersionUID = 1L;

  /**
   * Whether {@code runPolicy.managedBy} gives the job to another controller, such as MultiKueue.
   */
  public boolean managedElsewhere() {
    String manager = getSpec() == null ? "" : getSpec().at("/runPolicy/managedBy").asText("");
    return !manager.isEmpty() && !manager.equals(CONTROLLER);
  }
}

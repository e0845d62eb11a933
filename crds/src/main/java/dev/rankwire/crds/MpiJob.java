package dev.rankwire.crds;

import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;

/** The resource {@code MPIJob} of {@code rankwire.dev/v1}. */
@Group(MpiJob.GROUP)
@Version("v1")
@Kind(MpiJob.KIND)
@Singular("mpijob")
@Plural("mpijobs")
@ShortNames("rwjob")
@ValidationRule(
    value = "self.metadata.name.size() <= " + MpiJob.MAX_NAME_LENGTH,
    message = MpiJob.NAME_TOO_LONG)
public final class MpiJob extends CustomResource<MpiJobSpec, MpiJobStatus> implements Namespaced {
  public static final String GROUP = "rankwire.dev";
  public static final String API_VERSION = GROUP + "/v1";
  public static final String KIND = "MPIJob";

  /** The name is the value of a label on the job's pods. */
  public static final int MAX_NAME_LENGTH = 63;

  public static final String NAME_TOO_LONG =
      "metadata.name must have at most " + MAX_NAME_LENGTH + " characters";

  private static final long serialVersionUID = 1L;
}

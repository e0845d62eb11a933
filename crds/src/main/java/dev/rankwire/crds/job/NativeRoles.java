package dev.rankwire.crds.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The roles of an MPIJob of {@code rankwire.dev}: pod 0, if it has its own template, and the rest.
 */
final class NativeRoles {
  private NativeRoles() {}

  static List<Role> of(MpiJob job) {
    MpiJobSpec spec = job.getSpec();
    int pods = requireNonNullElse(spec.pods(), 1);
    int ranksPerPod = requireNonNullElse(spec.ranksPerPod(), 1);
    PodTemplateSpec common = bind(job, spec.template(), "spec.template", MpiJobSpec.NOTHING_TO_RUN);
    if (spec.leaderTemplate() == null) {
      return List.of(new Role("ranks", pods, ranksPerPod, common));
    }
    PodTemplateSpec own =
        bind(job, spec.leaderTemplate(), "spec.leaderTemplate", MpiJobSpec.LEADER_RUNS_NOTHING);
    Role leader = new Role("leader", 1, ranksPerPod, own);
    return pods == 1
        ? List.of(leader)
        : List.of(leader, new Role("ranks", pods - 1, ranksPerPod, common));
  }

  private static PodTemplateSpec bind(
      MpiJob job, @Nullable JsonNode tree, String field, String ifNothingToRun) {
    PodTemplateSpec template = tree == null ? new PodTemplateSpec() : Binding.template(tree, field);
    if (template.getSpec() == null
        || template.getSpec().getContainers().isEmpty()
        || Role.commandLineOf(template).isEmpty()) {
      throw new InvalidJobException(ifNothingToRun);
    }
    InheritedLabels.addTo(template, job.getMetadata());
    return template;
  }
}

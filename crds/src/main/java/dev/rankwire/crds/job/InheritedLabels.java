package dev.rankwire.crds.job;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Set;

/**
 * The job's labels that its pods get too. A GitOps tool would take a pod with its label for an
 * object of its own, and prune it. A queue or a gang scheduler would admit such a pod by itself.
 */
final class InheritedLabels {
  /** Each with its subdomains. */
  private static final List<String> WITHHELD_DOMAINS =
      List.of(
          "applyset.kubernetes.io",
          "argoproj.io",
          "configmanagement.gke.io",
          "configsync.gke.io",
          "fluxcd.io",
          "kapp.k14s.io",
          "objectset.rio.cattle.io",
          "kai.scheduler",
          "kueue.x-k8s.io",
          "scheduling.sigs.k8s.io",
          "scheduling.x-k8s.io",
          "volcano.sh",
          "yunikorn.apache.org");

  private static final Set<String> WITHHELD_KEYS =
      Set.of("app.kubernetes.io/instance", "app.kubernetes.io/managed-by");

  private InheritedLabels() {}

  /** The template's own labels win. */
  static void addTo(PodTemplateSpec template, ObjectMeta job) {
    job.getLabels()
        .forEach(
            (key, value) -> {
              if (!isWithheld(key)) {
                if (template.getMetadata() == null) {
                  template.setMetadata(new ObjectMeta());
                }
                template.getMetadata().getLabels().putIfAbsent(key, value);
              }
            });
  }

  private static boolean isWithheld(String key) {
    String prefix = "." + key.substring(0, Math.max(0, key.indexOf('/')));
    return WITHHELD_KEYS.contains(key)
        || WITHHELD_DOMAINS.stream().anyMatch(domain -> prefix.endsWith("." + domain));
  }
}

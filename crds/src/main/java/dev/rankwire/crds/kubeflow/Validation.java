package dev.rankwire.crds.kubeflow;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.InvalidJobException;
import dev.rankwire.crds.job.KindRules;
import dev.rankwire.crds.job.KubeflowTraits;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of a Kubeflow job that its schema does not state. */
final class Validation {
  private static final int MAX_WORKERS = 10_000;
  private static final int MAX_SLOTS = 1024;
  private static final Pattern HOST_NAME = Pattern.compile("[a-z][-a-z0-9]{0,62}");

  private Validation() {}

  static void check(ObjectMeta metadata, KubeflowSpec spec) {
    within("spec.slotsPerWorker", spec.slotsPerWorker(), 1, MAX_SLOTS);
    oneOf(
        "spec.launcherCreationPolicy",
        spec.launcherCreationPolicy(),
        List.of(KubeflowSpec.AT_STARTUP, KubeflowSpec.WAIT_FOR_WORKERS));
    checkPolicy(spec.runPolicy());
    if (spec.mpiReplicaSpecs().get(KubeflowSpec.LAUNCHER) == null) {
      throw new InvalidJobException(KubeflowSpec.fieldOf(KubeflowSpec.LAUNCHER) + ": is required");
    }
    spec.mpiReplicaSpecs().forEach((type, replicas) -> checkReplicas(spec, type, replicas));
    checkName(
        requireNonNullElse(metadata.getName(), metadata.getGenerateName() + "xxxxx"),
        spec.workers());
  }

  private static void checkPolicy(KubeflowSpec.RunPolicy policy) {
    String field = "spec.runPolicy.";
    oneOf(
        field + "cleanPodPolicy",
        policy.cleanPodPolicy(),
        Stream.of(KindRules.CleanPods.values()).map(Enum::name).toList());
    within(
        field + "ttlSecondsAfterFinished", policy.ttlSecondsAfterFinished(), 0, Integer.MAX_VALUE);
    within(field + "activeDeadlineSeconds", policy.activeDeadlineSeconds(), 0, Integer.MAX_VALUE);
    within(field + "backoffLimit", policy.backoffLimit(), 0, Integer.MAX_VALUE);
  }

  private static void checkReplicas(
      KubeflowSpec spec, String type, KubeflowSpec.@Nullable Replicas replicas) {
    oneOf(
        "the keys of spec.mpiReplicaSpecs",
        type,
        List.of(KubeflowSpec.LAUNCHER, KubeflowSpec.WORKER));
    if (replicas == null) {
      return;
    }
    String field = KubeflowSpec.fieldOf(type);
    boolean launcher = type.equals(KubeflowSpec.LAUNCHER);
    within(field + ".replicas", replicas.replicas(), launcher ? 1 : 0, launcher ? 1 : MAX_WORKERS);
    oneOf(
        field + ".restartPolicy",
        KubeflowSpec.textOr(replicas.restartPolicy(), "Never"),
        List.of("Never", "OnFailure"));
    Container main = spec.template(type).getSpec().getContainers().getFirst();
    // The agent goes in front of the arguments, which only suits an entrypoint that runs them.
    boolean needsEntrypoint =
        main.getCommand().isEmpty()
            && (main.getArgs().isEmpty()
                ? launcher
                : String.valueOf(main.getArgs().getFirst()).startsWith("-"));
    if (needsEntrypoint) {
      throw new InvalidJobException(
          field
              + ".template.spec.containers[0].command: is required here, because Rankwire cannot"
              + " see the image's own. Set it to the image's ENTRYPOINT or CMD.");
    }
  }

  private static void checkName(String name, int workers) {
    for (String host :
        List.of(KubeflowTraits.hostOf(name, 0), KubeflowTraits.hostOf(name, workers))) {
      if (!HOST_NAME.matcher(host).matches()) {
        throw new InvalidJobException(
            "metadata.name: gives the host name '"
                + host
                + "', which must start with a letter and have at most 63 lower-case letters, digits"
                + " and '-'");
      }
    }
  }

  private static void within(String field, @Nullable Number value, long least, long most) {
    if (value != null && (value.longValue() < least || value.longValue() > most)) {
      String range = least == most ? Long.toString(least) : "from " + least + " to " + most;
      throw new InvalidJobException("%s: must be %s, not %s".formatted(field, range, value));
    }
  }

  private static void oneOf(String field, String value, List<String> allowed) {
    if (!allowed.contains(value)) {
      throw new InvalidJobException(
          "%s: must be one of %s, not '%s'".formatted(field, String.join(", ", allowed), value));
    }
  }
}

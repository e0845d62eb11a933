package dev.rankwire.crds.kubeflow;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.job.KubeflowTraits;
import dev.rankwire.crds.job.Role;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The launcher's and the workers' templates, with what Kubeflow adds to every pod of a type. */
final class ReplicaTemplates {
  private final String job;
  private final KubeflowSpec spec;
  private final List<String> notes;

  /** What cannot be kept is added to {@code notes}. */
  ReplicaTemplates(String job, KubeflowSpec spec, List<String> notes) {
    this.job = job;
    this.spec = spec;
    this.notes = notes;
  }

  Role launcher() {
    PodTemplateSpec template = template(KubeflowSpec.LAUNCHER);
    Role launcher =
        new Role("launcher", 1, spec.launcherHasSlots() ? spec.slotsPerWorker() : 0, template);
    // Kubeflow's launcher belongs to a batch Job, and scripts find it by that Job's labels.
    for (String label : List.of("job-name", "batch.kubernetes.io/job-name")) {
      template.getMetadata().getLabels().put(label, KubeflowTraits.hostOf(job, 0));
    }
    if (!spec.launcherHasSlots()) {
      // Otherwise a CUDA image sees every GPU of its node, though it has asked for none.
      set(launcher.mainContainer(), "NVIDIA_VISIBLE_DEVICES", "");
      set(launcher.mainContainer(), "NVIDIA_DRIVER_CAPABILITIES", "");
    }
    for (Container init : template.getSpec().getInitContainers()) {
      if (SshSetup.waitsForWorkers(init)) {
        notes.add(
            "%s.template.spec.initContainers: in %s, ssh succeeds at once and runs nothing. The launcher's command waits for the workers anyway."
                .formatted(KubeflowSpec.fieldOf(KubeflowSpec.LAUNCHER), init.getName()));
      }
    }
    return launcher;
  }

  Role workers() {
    Role workers =
        new Role("worker", spec.workers(), spec.slotsPerWorker(), template(KubeflowSpec.WORKER));
    Container main = workers.mainContainer();
    if (workers.commandLine().isEmpty()) {
      main.setCommand(new ArrayList<>(SshSetup.DEFAULT_SSHD));
    }
    return workers;
  }

  private void dropProbesForSshd(String type, Container main) {
    String path = KubeflowSpec.fieldOf(type) + ".template.spec.containers[0].";
    main.setStartupProbe(unlessForSshd(main, main.getStartupProbe(), path + "startupProbe"));
    main.setReadinessProbe(unlessForSshd(main, main.getReadinessProbe(), path + "readinessProbe"));
    main.setLivenessProbe(unlessForSshd(main, main.getLivenessProbe(), path + "livenessProbe"));
  }

  private @Nullable Probe unlessForSshd(Container main, @Nullable Probe probe, String field) {
    if (probe == null || !SshSetup.looksForSshd(main, probe)) {
      return probe;
    }
    notes.add(field + ": is left out, because it looks for sshd and none runs.");
    return null;
  }

  private PodTemplateSpec template(String type) {
    PodTemplateSpec template = spec.template(type);
    String role = type.toLowerCase(Locale.ROOT);
    template.setMetadata(requireNonNullElse(template.getMetadata(), new ObjectMeta()));
    template.getMetadata().getLabels().putAll(KubeflowLabels.of(job));
    template.getMetadata().getLabels().put(KubeflowLabels.ROLE, role);
    Container main = template.getSpec().getContainers().getFirst();
    set(main, "K_MPI_JOB_ROLE", role);
    dropProbesForSshd(type, main);
    return template;
  }

  private static void set(Container container, String name, String value) {
    container.getEnv().removeIf(variable -> name.equals(variable.getName()));
    container.getEnv().add(new EnvVar(name, value, null));
  }
}

package dev.rankwire.operator.pod;

import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.KubeflowTraits;
import dev.rankwire.crds.kubeflow.KubeflowLabels;
import dev.rankwire.crds.kubeflow.SshSetup;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFileBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Serves init containers that rely on Kubeflow: they mount its volumes by name, and wait on ssh.
 * They run before the agent, so their files come from annotations of the pod itself.
 */
final class KubeflowVolumes {
  private static final String HOST_FILES = "mpi-job-config";
  private static final String KEYS = "ssh-auth";
  private static final String IDLE_SSH = "rankwire-ssh";
  private static final String ANNOTATION = "rankwire.dev/file-";
  private static final int READ_AND_RUN = 0555;

  private KubeflowVolumes() {}

  static void apply(Pod pod, JobDescription job, KubeflowTraits traits) {
    PodSpec spec = pod.getSpec();
    if (job.roleOf(0).name().equals(pod.getMetadata().getLabels().get(KubeflowLabels.ROLE))) {
      spec.getInitContainers().stream()
          .filter(SshSetup::waitsForWorkers)
          .forEach(
              init ->
                  init.getVolumeMounts()
                      .add(
                          new VolumeMountBuilder()
                              .withName(IDLE_SSH)
                              .withSubPath("ssh")
                              .withMountPath("/usr/bin/ssh")
                              .build()));
    }
    if (lacks(spec, IDLE_SSH)) {
      addFiles(
          pod,
          IDLE_SSH,
          Map.of("ssh", "#!/bin/sh\necho 'rankwire: ssh runs nothing in an init container' >&2\n"));
    }
    if (lacks(spec, HOST_FILES)) {
      addFiles(pod, HOST_FILES, hostFiles(job, pod.getMetadata().getNamespace(), traits));
    }
    if (lacks(spec, KEYS)) {
      spec.getVolumes()
          .add(new VolumeBuilder().withName(KEYS).withNewEmptyDir().endEmptyDir().build());
    }
  }

  private static boolean lacks(PodSpec spec, String volume) {
    return spec.getVolumes().stream().noneMatch(own -> volume.equals(own.getName()))
        && Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
            .flatMap(container -> container.getVolumeMounts().stream())
            .anyMatch(mount -> volume.equals(mount.getName()));
  }

  private static Map<String, String> hostFiles(
      JobDescription job, String namespace, KubeflowTraits traits) {
    StringBuilder hostFile = new StringBuilder();
    StringBuilder script = new StringBuilder("#!/bin/sh\n");
    for (int index = traits.launcherIsWorker() ? 0 : 1; index < job.podCount(); index++) {
      String host = KubeflowTraits.fullHostOf(job.name(), namespace, index);
      hostFile
          .append(host)
          .append(traits.hydraHostFile() ? ":" : " slots=")
          .append(job.roleOf(index).ranksPerPod())
          .append('\n');
      script.append("echo ").append(host).append('\n');
    }
    return Map.of("hostfile", hostFile.toString(), "discover_hosts.sh", script.toString());
  }

  private static void addFiles(Pod pod, String volume, Map<String, String> files) {
    List<DownwardAPIVolumeFile> items = new ArrayList<>();
    new TreeMap<>(files)
        .forEach(
            (name, text) -> {
              pod.getMetadata().getAnnotations().put(ANNOTATION + name, text);
              items.add(
                  new DownwardAPIVolumeFileBuilder()
                      .withPath(name)
                      .withMode(READ_AND_RUN)
                      .withNewFieldRef()
                      .withFieldPath("metadata.annotations['" + ANNOTATION + name + "']")
                      .endFieldRef()
                      .build());
            });
    pod.getSpec()
        .getVolumes()
        .add(
            new VolumeBuilder()
                .withName(volume)
                .withNewDownwardAPI()
                .withItems(items)
                .endDownwardAPI()
                .build());
  }
}

package dev.rankwire.operator.pod;

import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.job.KubeflowTraits;
import dev.rankwire.crds.kubeflow.KubeflowLabels;
import dev.rankwire.crds.kubeflow.SshSetup;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Gives a Kubeflow job's pods the names that they have under Kubeflow, and stands in for sshd. */
final class KubeflowPods {
  /** Only root may listen below this port, so a probe there is moved to {@link #SPARE_PORT}. */
  private static final int FIRST_OPEN_PORT = 1024;

  private static final int SPARE_PORT = 2222;

  private final JobDescription job;
  private final String namespace;
  private final KubeflowTraits traits;

  KubeflowPods(String namespace, JobDescription job, KubeflowTraits traits) {
    this.job = job;
    this.namespace = namespace;
    this.traits = traits;
  }

  /** The launcher's name always has a suffix, as that of a batch Job's pod does. */
  String podName(int index, String suffix, boolean suffixedWorkers) {
    return KubeflowTraits.hostOf(job.name(), index)
        + (index == 0 || suffixedWorkers ? "-" + suffix.substring(0, 5) : "");
  }

  /** Starting the job needs no DNS record, but entrypoints and sidecars may look one up. */
  Service service(ObjectMeta metadata) {
    return new ServiceBuilder()
        .withMetadata(metadata)
        .withNewSpec()
        .withClusterIP("None")
        .withSelector(KubeflowLabels.of(job.name()))
        .withPublishNotReadyAddresses(true)
        .endSpec()
        .build();
  }

  /** Applies to the template as the user wrote it, before the agent wraps its command. */
  void apply(Pod pod, int index) {
    PodSpec spec = pod.getSpec();
    Container main = spec.getContainers().getFirst();
    spec.setHostname(KubeflowTraits.hostOf(job.name(), index));
    spec.setSubdomain(job.name());
    // Kueue wants every pod that runs ranks to have an index of its own.
    int replica = traits.launcherIsWorker() ? index : index - 1;
    if (replica >= 0) {
      pod.getMetadata().getLabels().put(KubeflowLabels.REPLICA_INDEX, Integer.toString(replica));
    }
    set(main, AgentContract.HOST_NAME, KubeflowTraits.fullHostOf(job.name(), namespace, index));
    set(main, AgentContract.HOSTFILE_FORMAT, traits.hydraHostFile() ? "Hydra" : "OpenMPI");
    set(main, AgentContract.OWN_COMMAND, "true");
    answerProbes(main, index == 0 ? List.of() : portsAwaitedByLauncher(main));
    KubeflowVolumes.apply(pod, job, traits);
  }

  private List<Integer> portsAwaitedByLauncher(Container worker) {
    PodSpec launcher = job.roleOf(0).template().getSpec();
    return Stream.concat(launcher.getInitContainers().stream(), launcher.getContainers().stream())
        .flatMap(container -> SshSetup.portsTriedBy(container, worker).stream())
        .toList();
  }

  private static void answerProbes(Container main, List<Integer> awaited) {
    Set<String> ports = new TreeSet<>();
    awaited.forEach(port -> ports.add(port.toString()));
    Stream.of(main.getStartupProbe(), main.getReadinessProbe(), main.getLivenessProbe())
        .filter(Objects::nonNull)
        .forEach(
            probe ->
                SshSetup.probedSshPort(main, probe)
                    .map(port -> port < FIRST_OPEN_PORT ? SPARE_PORT : port)
                    .ifPresent(
                        port -> {
                          probe.getTcpSocket().setPort(new IntOrString(port));
                          ports.add(port.toString());
                        }));
    if (!ports.isEmpty()) {
      set(main, AgentContract.PROBE_PORTS, String.join(",", ports));
    }
  }

  private static void set(Container main, String name, String value) {
    main.getEnv().add(new EnvVar(name, value, null));
  }
}

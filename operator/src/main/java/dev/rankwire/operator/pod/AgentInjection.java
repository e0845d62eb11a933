package dev.rankwire.operator.pod;

import static java.util.Objects.requireNonNullElse;

import dev.rankwire.crds.PodLabels;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a pod run its first container's command under the agent. */
final class AgentInjection {
  private static final String INSTALLER = "rankwire-install";
  private static final String HOME_VOLUME = "rankwire-home";
  private static final String CREDENTIAL_VOLUME = "rankwire-credential";
  private static final String SHM_VOLUME = "rankwire-shm";
  private static final String SHM_FOLDER = "/dev/shm";

  private AgentInjection() {}

  static void apply(
      Pod pod, PodSettings settings, String secretName, Map<String, Object> environment) {
    PodSpec spec = pod.getSpec();
    Container main = spec.getContainers().getFirst();
    // That image has all that a Java program needs, and the node has to pull it anyway.
    Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
        .filter(container -> container.getImage() == null)
        .forEach(
            container -> {
              container.setImage(settings.distributionImage());
              container.setImagePullPolicy(settings.pullPolicy());
            });
    // A container that restarted alone could not rejoin the other ranks.
    spec.setRestartPolicy("Never");
    spec.getInitContainers().addFirst(installer(main, settings));
    settings.pullSecrets().stream()
        .map(LocalObjectReference::new)
        .filter(secret -> !spec.getImagePullSecrets().contains(secret))
        .forEach(spec.getImagePullSecrets()::add);
    if (Boolean.TRUE.equals(spec.getHostNetwork())
        && requireNonNullElse(spec.getDnsPolicy(), "ClusterFirst").equals("ClusterFirst")) {
      spec.setDnsPolicy("ClusterFirstWithHostNet");
    }
    wrapCommand(main);
    addVolumes(spec, main, secretName);
    addEnvironment(spec, main, environment);
    annotate(pod.getMetadata(), main);
  }

  private static void wrapCommand(Container main) {
    List<String> words = main.getCommand().isEmpty() ? main.getArgs() : main.getCommand();
    words.addAll(0, AgentContract.agentCommand(AgentContract.POD_HOME));
    // If the agent cannot even start, the log is the only account of why.
    main.setTerminationMessagePolicy("FallbackToLogsOnError");
  }

  private static Container installer(Container main, PodSettings settings) {
    return new ContainerBuilder()
        .withName(INSTALLER)
        .withImage(settings.distributionImage())
        .withImagePullPolicy(settings.pullPolicy())
        .withCommand(AgentContract.installCommand())
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        .withResources(installerResources(main.getResources()))
        .withSecurityContext(
            installerSecurity(requireNonNullElse(main.getSecurityContext(), new SecurityContext())))
        .withVolumeMounts(mount(HOME_VOLUME, AgentContract.POD_HOME, false))
        .build();
  }

  /** Equal to the main container's, so the pod's QoS class and its total stay as they were. */
  private static @Nullable ResourceRequirements installerResources(
      @Nullable ResourceRequirements main) {
    if (main == null) {
      return null;
    }
    ResourceRequirements copy =
        new ResourceRequirementsBuilder()
            .withRequests(main.getRequests())
            .withLimits(main.getLimits())
            .build();
    Set<String> shared = Set.of("cpu", "memory", "ephemeral-storage");
    copy.getRequests().keySet().retainAll(shared);
    copy.getLimits().keySet().retainAll(shared);
    return copy;
  }

  /** The main container's identity and profiles, with no privilege. */
  private static SecurityContext installerSecurity(SecurityContext main) {
    return new SecurityContextBuilder(main)
        .withPrivileged(null)
        .withProcMount(null)
        .withAllowPrivilegeEscalation(false)
        .withReadOnlyRootFilesystem(true)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .build();
  }

  private static void addVolumes(PodSpec spec, Container main, String secretName) {
    spec.getVolumes()
        .add(new VolumeBuilder().withName(HOME_VOLUME).withNewEmptyDir().endEmptyDir().build());
    spec.getVolumes()
        .add(
            new VolumeBuilder()
                .withName(CREDENTIAL_VOLUME)
                .withNewSecret()
                .withSecretName(secretName)
                .endSecret()
                .build());
    main.getVolumeMounts().add(mount(HOME_VOLUME, AgentContract.POD_HOME, true));
    main.getVolumeMounts().add(mount(CREDENTIAL_VOLUME, AgentContract.SECRET_FOLDER, true));

    // The container runtime's /dev/shm has 64 MiB, and a library that needs more gets a SIGBUS.
    boolean hasOwnShm =
        Boolean.TRUE.equals(spec.getHostIPC())
            || main.getVolumeMounts().stream()
                .anyMatch(own -> String.valueOf(own.getMountPath()).matches("/dev(/shm)?/?"));
    if (!hasOwnShm) {
      spec.getVolumes()
          .add(
              new VolumeBuilder()
                  .withName(SHM_VOLUME)
                  .withNewEmptyDir()
                  .withMedium("Memory")
                  .endEmptyDir()
                  .build());
      spec.getContainers().stream()
          .filter(
              container ->
                  container.getVolumeMounts().stream()
                      .noneMatch(own -> SHM_FOLDER.equals(own.getMountPath())))
          .forEach(
              container -> container.getVolumeMounts().add(mount(SHM_VOLUME, SHM_FOLDER, false)));
    }
  }

  private static VolumeMount mount(String volume, String folder, boolean readOnly) {
    return new VolumeMountBuilder()
        .withName(volume)
        .withMountPath(folder)
        .withReadOnly(readOnly)
        .build();
  }

  private static void addEnvironment(
      PodSpec spec, Container main, Map<String, Object> environment) {
    List<EnvVar> variables = main.getEnv();
    // The agent is a JVM too, and options that are meant for the ranks must not reach it.
    variables.stream()
        .filter(
            variable -> AgentContract.JVM_VARIABLES.contains(String.valueOf(variable.getName())))
        .forEach(variable -> variable.setName(AgentContract.FOR_RANKS + variable.getName()));
    environment.forEach((name, value) -> variables.add(new EnvVar(name, value.toString(), null)));
    variables.add(
        new EnvVarBuilder()
            .withName(AgentContract.POD_IP)
            .withNewValueFrom()
            .withNewFieldRef()
            .withFieldPath("status.podIP")
            .endFieldRef()
            .endValueFrom()
            .build());
    variables.add(
        new EnvVarBuilder()
            .withName(AgentContract.REQUESTED_MILLICORES)
            .withNewValueFrom()
            .withNewResourceFieldRef()
            .withResource("requests.cpu")
            .withDivisor(new Quantity("1m"))
            .endResourceFieldRef()
            .endValueFrom()
            .build());
    if (spec.getTerminationGracePeriodSeconds() != null) {
      variables.add(
          new EnvVar(
              AgentContract.GRACE_SECONDS,
              spec.getTerminationGracePeriodSeconds().toString(),
              null));
    }
    if (main.getTerminationMessagePath() != null) {
      variables.add(new EnvVar(AgentContract.OUTCOME_FILE, main.getTerminationMessagePath(), null));
    }
  }

  private static void annotate(ObjectMeta metadata, Container main) {
    Map<String, String> annotations = metadata.getAnnotations();
    annotations.put(PodLabels.MAIN_CONTAINER, main.getName());
    annotations.putIfAbsent("kubectl.kubernetes.io/default-container", main.getName());
    // A mesh's proxy breaks connections between pods by IP address.
    annotations.putIfAbsent("linkerd.io/inject", "disabled");
    if (!annotations.containsKey("sidecar.istio.io/inject")) {
      metadata.getLabels().putIfAbsent("sidecar.istio.io/inject", "false");
    }
  }
}

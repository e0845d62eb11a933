package dev.rankwire.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.cli.CommandException;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.RdmaMode;
import dev.rankwire.crds.manifest.ManifestReader;
import dev.rankwire.pmi.protocol.RankEnvironment;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the command line says about the job, and the objects that follow from it. */
final class JobOptions {
  private static final String PROGRAM_FOLDER = "/program";
  private static final String PROGRAM_KEY = "program.jar";
  private static final String WORK_FOLDER = "/work";
  private static final long NON_ROOT_USER = 65532;

  /** Less than a million bytes, or a unit as {@code -Xmx} or a data sheet has it. */
  private static final Pattern MISTAKEN_SIZE =
      Pattern.compile("\\d{1,6}(\\.\\d*)?|[\\d.]+(m|g|.*[bB])");

  /** In an image with no locale, Java would print a question mark for each letter outside ASCII. */
  private static final List<String> JAVA =
      List.of("java", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8");

  @Option(names = "--pods", paramLabel = "N", description = "How many pods (default: 1).")
  int pods = 1;

  @Option(names = "--ranks-per-pod", paramLabel = "N", description = "Ranks in each (default: 1).")
  int ranksPerPod = 1;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description =
          "Any image with glibc. The default is the one that Rankwire was installed with.")
  @Nullable String image;

  @Option(names = "--cpu", paramLabel = "CORES", description = "Each pod's cores, as in 4 or 500m.")
  @Nullable String cpu;

  @Option(names = "--memory", paramLabel = "SIZE", description = "Each pod's memory, as in 8Gi.")
  @Nullable String memory;

  @Option(
      names = "--resource",
      paramLabel = "NAME=COUNT",
      description = "Another resource for each pod, as in nvidia.com/gpu=1.")
  Map<String, String> otherResources = new LinkedHashMap<>();

  @Option(names = "--rdma", paramLabel = "MODE", description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable RdmaMode rdma;

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME=VALUE",
      description = "A variable for the ranks.")
  Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = {"-l", "--labels"},
      split = ",",
      paramLabel = "NAME=VALUE",
      description = "Labels for the job, such as Kueue's queue.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(names = "--java-option", paramLabel = "OPTION", description = "For java, as in -Xss4m.")
  List<String> javaOptions = new ArrayList<>();

  ConfigMap configMap(String name, Program program) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .withImmutable(true)
        .addToBinaryData(PROGRAM_KEY, program.base64())
        .build();
  }

  /** Throws {@link InvalidJobException} for whatever the API server would refuse. */
  MpiJob job(String name, String configMap, Program program, List<String> arguments) {
    PodTemplateSpec template =
        new PodTemplateSpecBuilder()
            .withNewSpec()
            .withAutomountServiceAccountToken(false)
            .withContainers(container(program, arguments))
            .addNewVolume()
            .withName("program")
            .withNewConfigMap()
            .withName(configMap)
            .endConfigMap()
            .endVolume()
            .addNewVolume()
            .withName("work")
            .withNewEmptyDir()
            .endEmptyDir()
            .endVolume()
            .endSpec()
            .build();
    Map<String, Object> spec =
        new HashMap<>(Map.of("pods", pods, "ranksPerPod", ranksPerPod, "template", template));
    if (rdma != null) {
      spec.put("rdma", Map.of("mode", rdma));
    }
    Map<String, Object> manifest =
        Map.of(
            "apiVersion",
            MpiJob.API_VERSION,
            "kind",
            MpiJob.KIND,
            "metadata",
            Map.of("name", name, "labels", labels),
            "spec",
            spec);
    return ManifestReader.read(
            new KubernetesSerialization().asJson(manifest).getBytes(UTF_8), "the job")
        .onlyJob();
  }

  /** It passes the {@code restricted} Pod Security level. */
  private Container container(Program program, List<String> arguments) {
    List<String> command = new ArrayList<>(JAVA);
    command.addAll(javaOptions);
    command.addAll(List.of("-cp", PROGRAM_FOLDER + "/" + PROGRAM_KEY, program.mainClass()));
    command.addAll(arguments);
    Map<String, String> environment = new LinkedHashMap<>();
    environment.put("LANG", "C.UTF-8");
    environment.put(RankEnvironment.TAG_OUTPUT, "true");
    environment.putAll(variables);
    return new ContainerBuilder()
        .withName("main")
        .withImage(image)
        .withCommand(command.stream().map(JobOptions::literal).toList())
        .withWorkingDir(WORK_FOLDER)
        .withEnv(
            environment.entrySet().stream()
                .map(each -> new EnvVar(each.getKey(), literal(each.getValue()), null))
                .toList())
        .withNewResources()
        .withLimits(resources())
        .endResources()
        .addNewVolumeMount()
        .withName("program")
        .withMountPath(PROGRAM_FOLDER)
        .endVolumeMount()
        .addNewVolumeMount()
        .withName("work")
        .withMountPath(WORK_FOLDER)
        .endVolumeMount()
        .withNewSecurityContext()
        .withRunAsNonRoot(true)
        // The default image has such a user of its own, and some clusters insist on choosing.
        .withRunAsUser(image == null ? null : NON_ROOT_USER)
        .withAllowPrivilegeEscalation(false)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities()
        .withNewSeccompProfile()
        .withType("RuntimeDefault")
        .endSeccompProfile()
        .endSecurityContext()
        .build();
  }

  /** Limits alone, which the API server copies to the requests. */
  private Map<String, Quantity> resources() {
    Map<String, String> amounts = new TreeMap<>(otherResources);
    if (cpu != null) {
      amounts.put("cpu", cpu);
    }
    if (memory != null) {
      amounts.put("memory", requireMemorySize(memory));
    }
    Map<String, Quantity> limits = new TreeMap<>();
    amounts.forEach((name, amount) -> limits.put(name, new Quantity(amount, "")));
    return limits;
  }

  /** To Kubernetes, Java's {@code 512m} is half a byte, and the pods would never start. */
  private static String requireMemorySize(String amount) {
    if (MISTAKEN_SIZE.matcher(amount).matches()) {
      throw CommandException.refused(
          "--memory needs a unit of Kubernetes, as in 512Mi or 8Gi, and not '" + amount + "'");
    }
    return amount;
  }

  /** The kubelet would expand {@code $(NAME)}. */
  private static String literal(String text) {
    return text.replace("$", "$$");
  }
}

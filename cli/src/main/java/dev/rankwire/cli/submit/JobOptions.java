package dev.rankwire.cli.submit;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.text.DurationOption;
import dev.rankwire.crds.MpiJobSpec.Library;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.RdmaMode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the command line says about the job. */
final class JobOptions {
  /** Less than a million bytes, or a unit as {@code -Xmx} or a data sheet has it. */
  private static final Pattern MISTAKEN_SIZE =
      Pattern.compile("\\d{1,6}(\\.\\d*)?|[\\d.]+(m|g|.*[bB])");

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

  @Option(
      names = "--library",
      paramLabel = "NAME",
      description =
          "With rankwire, a program built for MPICH uses Rankwire's runtime (default: image).")
  @Nullable Library library;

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
      description = "Labels for the job.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(names = "--java-option", paramLabel = "OPTION", description = "For java, as in -Xss4m.")
  List<String> javaOptions = new ArrayList<>();

  @Option(names = "--mpj", description = "The program is written for MPJ Express.")
  boolean mpj;

  @Option(names = "--queue", paramLabel = "QUEUE", description = "Kueue's LocalQueue to wait in.")
  @Nullable String queue;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "New attempts after the program's own failures (default: 0).")
  @Nullable Integer retries;

  @Option(
      names = "--deadline",
      paramLabel = "TIME",
      converter = DurationOption.class,
      description = "Fails the job once it has run this long, as in 90m.")
  @Nullable Duration deadline;

  @Option(
      names = "--retention",
      paramLabel = "TIME",
      converter = DurationOption.class,
      description = "Deletes the job, its logs and its files this long after its end, as in 7d.")
  @Nullable Duration retention;

  @Option(
      names = "--volume",
      paramLabel = "CLAIM:PATH",
      description = "Mounts a PersistentVolumeClaim in every pod.")
  List<String> volumes = new ArrayList<>();

  @Option(
      names = "--output-folder",
      paramLabel = "PATH",
      description = "Also writes each rank's output to a file below this folder of a --volume.")
  @Nullable String outputFolder;

  /** {@code folder} is absolute. */
  record Claim(String name, Path folder) {}

  List<Claim> claims() {
    return volumes.stream().map(JobOptions::claimOf).toList();
  }

  Optional<Path> outputFolder() {
    Optional<Path> folder = Optional.ofNullable(outputFolder).map(JobOptions::inPod);
    if (folder.isPresent()
        && claims().stream().noneMatch(claim -> folder.get().startsWith(claim.folder()))) {
      throw CommandException.refused(
          "--output-folder %s would go with the pods. Choose a folder on a --volume CLAIM:PATH."
              .formatted(outputFolder));
    }
    return folder;
  }

  /** A copy, to add to. */
  Map<String, String> labels() {
    Map<String, String> all = new LinkedHashMap<>(labels);
    if (queue != null) {
      all.put(PodLabels.KUEUE_QUEUE, queue);
    }
    return all;
  }

  /** The fields of the spec but its template. */
  Map<String, Object> spec() {
    Map<String, Object> spec = new HashMap<>(Map.of("pods", pods, "ranksPerPod", ranksPerPod));
    if (library != null) {
      spec.put("library", library);
    }
    if (rdma != null) {
      spec.put("rdma", Map.of("mode", rdma));
    }
    if (retries != null) {
      spec.put("backoffLimit", retries);
    }
    if (deadline != null) {
      spec.put("activeDeadlineSeconds", deadline.toSeconds());
    }
    if (retention != null) {
      spec.put("ttlSecondsAfterFinished", retention.toSeconds());
    }
    return spec;
  }

  /** Limits alone, which the API server copies to the requests. */
  Map<String, Quantity> resources() {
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

  private static Claim claimOf(String text) {
    String[] parts = text.split(":", -1);
    if (parts.length != 2 || !parts[0].matches("[a-z0-9][-a-z0-9.]*") || parts[1].isEmpty()) {
      throw CommandException.refused(
          "--volume needs a claim and a folder, as in results:/data, and not '" + text + "'");
    }
    return new Claim(parts[0], inPod(parts[1]));
  }

  private static Path inPod(String path) {
    return Path.of(JobTemplate.WORK_FOLDER).resolve(path).normalize();
  }
}

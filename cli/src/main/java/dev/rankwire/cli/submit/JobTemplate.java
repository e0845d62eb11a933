package dev.rankwire.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rankwire.cli.CommandException;
import dev.rankwire.cli.cluster.Outcomes;
import dev.rankwire.cli.files.Containers;
import dev.rankwire.cli.files.Results;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.manifest.ManifestReader;
import dev.rankwire.pmi.protocol.MpjPrograms;
import dev.rankwire.pmi.protocol.RankEnvironment;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the MPIJob that a command line describes.
 *
 * @param holdsResults whether the pods wait to be fetched from
 * @param suspended whether the job is to wait for its files
 */
record JobTemplate(
    JobOptions options,
    Delivery delivery,
    List<String> arguments,
    boolean holdsResults,
    boolean suspended) {
  static final String WORK_VOLUME = "work";
  static final String WORK_FOLDER = "/work";

  private static final long NON_ROOT_USER = 65532;
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  /** In an image with no locale, Java would print a question mark for each letter outside ASCII. */
  private static final List<String> JAVA =
      List.of("java", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8");

  /** Throws {@link InvalidJobException} for whatever the API server would refuse. */
  MpiJob job(String name) {
    return job(name, Map.of(), Map.of(), Map.of());
  }

  MpiJob memberOf(String sweep, int index, Map<String, String> values) {
    Map<String, String> labels = new HashMap<>(Map.of(Sweep.LABEL, sweep));
    values.forEach(
        (variable, value) -> {
          if (PodLabels.isWord(variable) && PodLabels.isWord(value)) {
            labels.put(Sweep.VALUE_LABEL + variable, value);
          }
        });
    String text =
        values.entrySet().stream()
            .map(each -> each.getKey() + "=" + each.getValue())
            .collect(Collectors.joining(" "));
    return job(sweep + "-" + index, values, labels, Map.of(Outcomes.SWEEP_VALUES, text));
  }

  private MpiJob job(
      String name,
      Map<String, String> values,
      Map<String, String> ownLabels,
      Map<String, String> annotations) {
    Map<String, String> labels = options.labels();
    labels.putAll(ownLabels);
    Map<String, Object> spec = options.spec();
    spec.put("template", Map.of("spec", pod(name, values)));
    if (suspended) {
      spec.put("suspend", true);
    }
    Map<String, Object> manifest =
        Map.of(
            "apiVersion",
            MpiJob.API_VERSION,
            "kind",
            MpiJob.KIND,
            "metadata",
            Map.of("name", name, "labels", labels, "annotations", annotations),
            "spec",
            spec);
    return ManifestReader.read(JSON.asJson(manifest).getBytes(UTF_8), "the job").onlyJob();
  }

  private PodSpec pod(String name, Map<String, String> values) {
    PodSpec pod =
        new PodSpecBuilder()
            .withAutomountServiceAccountToken(false)
            .withContainers(container(name, values))
            .addNewVolume()
            .withName(WORK_VOLUME)
            .withNewEmptyDir()
            .endEmptyDir()
            .endVolume()
            .build();
    delivery.addTo(pod);
    addClaims(pod);
    if (holdsResults) {
      Results.holdIn(pod);
    }
    return pod;
  }

  private Container container(String name, Map<String, String> values) {
    Map<String, String> environment = new LinkedHashMap<>();
    environment.put(RankEnvironment.TAG_OUTPUT, "true");
    options
        .outputFolder()
        .ifPresent(
            folder ->
                environment.put(RankEnvironment.OUTPUT_FOLDER, folder.resolve(name).toString()));
    environment.putAll(options.variables);
    environment.putAll(values);
    return Containers.restricted("main", command())
        .withImage(options.image)
        .withWorkingDir(WORK_FOLDER)
        .removeMatchingFromEnv(variable -> environment.containsKey(variable.getName()))
        .addAllToEnv(
            environment.entrySet().stream()
                .map(each -> Containers.variable(each.getKey(), each.getValue()))
                .toList())
        .withNewResources()
        .withLimits(options.resources())
        .endResources()
        .withVolumeMounts(Containers.mount(WORK_VOLUME, WORK_FOLDER))
        .editSecurityContext()
        // The default image has such a user of its own, and some clusters insist on choosing.
        .withRunAsUser(options.image == null ? null : NON_ROOT_USER)
        .endSecurityContext()
        .build();
  }

  private List<String> command() {
    List<String> words = new ArrayList<>();
    switch (delivery.shipment().program()) {
      case Program.Java java -> {
        Stream<String> libraries =
            delivery.shipment().libraries().stream().map(name -> WORK_FOLDER + "/" + name);
        String classPath =
            Stream.concat(Stream.of(delivery.programPath()), libraries)
                .collect(Collectors.joining(":"));
        words.addAll(JAVA);
        words.addAll(options.javaOptions);
        words.addAll(List.of("-cp", classPath));
        if (options.mpj) {
          words.add(MpjPrograms.MAIN);
        }
        words.add(java.mainClass());
      }
      case Program.Command other -> {
        words.addAll(other.interpreter());
        words.add(delivery.programPath());
      }
    }
    words.addAll(arguments);
    return words;
  }

  private void addClaims(PodSpec pod) {
    Map<String, String> volumes = new HashMap<>();
    for (JobOptions.Claim claim : options.claims()) {
      Path inWork = Path.of(WORK_FOLDER).relativize(claim.folder());
      if (Path.of(WORK_FOLDER).startsWith(claim.folder())
          || delivery.shipment().has(inWork.toString())) {
        throw CommandException.refused(
            "a volume at %s would hide the files that are shipped there. Mount it elsewhere, as at /data."
                .formatted(claim.folder()));
      }
      // The kubelet never starts a pod that has one claim as two volumes.
      if (volumes.putIfAbsent(claim.name(), "claim-" + volumes.size()) == null) {
        pod.getVolumes()
            .add(
                new VolumeBuilder()
                    .withName(volumes.get(claim.name()))
                    .withNewPersistentVolumeClaim(claim.name(), null)
                    .build());
      }
      pod.getContainers()
          .getFirst()
          .getVolumeMounts()
          .add(
              Containers.mount(
                  requireNonNull(volumes.get(claim.name())), claim.folder().toString()));
      // A new disk belongs to root, and the ranks could not write to it.
      pod.setSecurityContext(
          new PodSecurityContextBuilder()
              .withFsGroup(NON_ROOT_USER)
              .withFsGroupChangePolicy("OnRootMismatch")
              .build());
    }
  }
}

package dev.rankwire.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.agent.files.Archive;
import dev.rankwire.agent.files.FilesMain;
import dev.rankwire.cli.files.Containers;
import dev.rankwire.cli.files.FileStore;
import dev.rankwire.pmi.protocol.AgentContract;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * How a shipment reaches the pods: by the lightest way that it fits.
 *
 * @param object a ConfigMap or a Secret, which the jobs mount and own
 */
record Delivery(Shipment shipment, Way way, HasMetadata object) {
  /** A ConfigMap or a Secret holds 1 MiB, and the name of its key counts. */
  static final int MAX_OBJECT_BYTES = 1_000 * 1024;

  private static final String PROGRAM_FOLDER = "/program";
  private static final String PROGRAM_KEY = "program.jar";

  /** A store's name is that of a Service: it starts with a letter, and has 63 at most. */
  private static final int MAX_STEM_LENGTH = 40;

  enum Way {
    /** A small jar alone runs from a ConfigMap, and the pods need no further container. */
    CONFIG_MAP,

    /** A small archive travels in a Secret, which the role {@code view} cannot read. */
    SECRET,

    /** The Secret has the key of a store. */
    STORE
  }

  /** {@code name} is new each time, since a deleted job's objects linger. */
  static Delivery of(Shipment shipment, String name) throws IOException {
    Archive archive = shipment.archive();
    Base64.Encoder base64 = Base64.getEncoder();
    Archive.Entry program = shipment.program().file();
    if (archive.entries().size() == 1
        && shipment.program() instanceof Program.Java
        && program.size() <= MAX_OBJECT_BYTES) {
      try (InputStream jar = program.content().open()) {
        return new Delivery(
            shipment,
            Way.CONFIG_MAP,
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withImmutable(true)
                .addToBinaryData(PROGRAM_KEY, base64.encodeToString(jar.readAllBytes()))
                .build());
      }
    }
    boolean fits = archive.size() <= MAX_OBJECT_BYTES && shipment.excess().isEmpty();
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    if (fits) {
      archive.writeTo(content, 0);
    } else {
      content.writeBytes(FileStore.newKey().getBytes(UTF_8));
    }
    String ending = name.substring(Math.max(0, name.length() - MAX_STEM_LENGTH));
    return new Delivery(
        shipment,
        fits ? Way.SECRET : Way.STORE,
        new SecretBuilder()
            .withNewMetadata()
            .withName("files-" + ending.replace('.', '-'))
            .endMetadata()
            .withImmutable(true)
            .addToData(
                fits ? FilesMain.ARCHIVE_FILE : FilesMain.KEY_FILE,
                base64.encodeToString(content.toByteArray()))
            .build());
  }

  /** Where a pod has the program. */
  String programPath() {
    return way == Way.CONFIG_MAP
        ? PROGRAM_FOLDER + "/" + PROGRAM_KEY
        : JobTemplate.WORK_FOLDER + "/" + shipment.program().file().name();
  }

  /** The object's volume is the pod's first. */
  void addTo(PodSpec pod) {
    String name = object.getMetadata().getName();
    Container main = pod.getContainers().getFirst();
    VolumeBuilder volume = new VolumeBuilder().withName("program");
    if (way == Way.CONFIG_MAP) {
      pod.getVolumes().addFirst(volume.withNewConfigMap().withName(name).endConfigMap().build());
      main.getVolumeMounts().add(Containers.mount("program", PROGRAM_FOLDER));
      return;
    }
    pod.getVolumes().addFirst(volume.withNewSecret().withSecretName(name).endSecret().build());
    List<String> command =
        way == Way.SECRET
            ? FilesMain.Task.UNPACK.command(AgentContract.IMAGE_HOME)
            : FilesMain.Task.DOWNLOAD.command(AgentContract.IMAGE_HOME, name);
    // Equal to the ranks', so that the pod's QoS class and its total stay as they are.
    Map<String, Quantity> limits = new TreeMap<>(main.getResources().getLimits());
    limits.keySet().retainAll(Set.of("cpu", "memory", "ephemeral-storage"));
    // With no image of its own, it gets the distribution's.
    pod.getInitContainers()
        .add(
            Containers.restricted("files", command)
                .withSecurityContext(main.getSecurityContext())
                .withResources(new ResourceRequirementsBuilder().withLimits(limits).build())
                .withWorkingDir(JobTemplate.WORK_FOLDER)
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withVolumeMounts(
                    Containers.mount("program", FilesMain.SECRET_FOLDER),
                    Containers.mount(JobTemplate.WORK_VOLUME, JobTemplate.WORK_FOLDER))
                .build());
  }
}

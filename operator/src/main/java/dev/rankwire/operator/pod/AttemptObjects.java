package dev.rankwire.operator.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobSpec.Launch;
import dev.rankwire.crds.MpiJobSpec.Library;
import dev.rankwire.crds.PodLabels;
import dev.rankwire.crds.RdmaSpec;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.protocol.AttemptId;
import dev.rankwire.pmi.protocol.Credential;
import dev.rankwire.pmi.protocol.RankEnvironment;
import dev.rankwire.pmi.protocol.Survival;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Builds the objects of one attempt. Their names are fixed, so none can be created twice. */
public final class AttemptObjects {
  /** Leaves room in a 63-character host name for an index and the attempt's suffix. */
  private static final int MAX_PREFIX_LENGTH = 50;

  private final ObjectMeta owner;
  private final JobDescription job;
  private final AttemptStatus attempt;
  private final PodSettings settings;

  public AttemptObjects(
      ObjectMeta owner, JobDescription job, AttemptStatus attempt, PodSettings settings) {
    this.owner = owner;
    this.job = job;
    this.attempt = attempt;
    this.settings = settings;
  }

  public AttemptId id() {
    return new AttemptId(owner.getUid(), attempt.number());
  }

  /** The attempt that made the Secret and the PodGroup, which restarts in place go on using. */
  public AttemptId firstId() {
    return new AttemptId(owner.getUid(), attempt.firstAttempt());
  }

  /** The name of the attempt's Secret and PodGroup. */
  public String name() {
    return prefix() + "-" + suffix(firstId());
  }

  public Secret secret(Credential credential) {
    return new SecretBuilder()
        .withMetadata(metadata(name()))
        .withImmutable(true)
        .addToStringData(AgentContract.SECRET_KEY, credential.text())
        .build();
  }

  /** Empty unless the job names a gang scheduler. */
  public Optional<GenericKubernetesResource> podGroup(NamespacePolicy namespace) {
    return Gangs.podGroup(
        job.smallest(),
        metadata(name()),
        pod ->
            namespace.withDefaults(
                attempt.rdma() ? RdmaAttachment.withResources(pod, rdma()) : pod));
  }

  /** Empty unless the job is one of Kubeflow's. It outlasts the attempt. */
  public Optional<Service> service() {
    return kubeflowPods().map(pods -> pods.service(metadata(job.name())));
  }

  /** An index beyond the attempt's own gives a {@link Placeholder}. */
  public Pod pod(int index) {
    PodTemplateSpec template = new PodTemplateSpecBuilder(job.roleOf(index).template()).build();
    ObjectMeta metadata = metadata(podName(index));
    metadata.getLabels().put(PodLabels.INDEX, Integer.toString(index));
    metadata.getFinalizers().add(PodMarks.FINALIZER);
    if (template.getMetadata() != null) {
      template.getMetadata().getLabels().forEach(metadata.getLabels()::putIfAbsent);
      metadata.getAnnotations().putAll(template.getMetadata().getAnnotations());
    }
    Pod pod = new Pod();
    pod.setMetadata(metadata);
    pod.setSpec(template.getSpec());

    kubeflowPods().ifPresent(pods -> pods.apply(pod, index));
    AgentInjection.apply(pod, settings, name(), agentEnvironment(index));
    if (job.launch() == Launch.Mpirun) {
      MpirunInjection.apply(pod);
    }
    RdmaAttachment.apply(pod, rdma(), attempt.rdma());
    Topology.apply(pod, job.scheduling(), attemptLabels());
    Gangs.join(pod, job, name());
    if (index >= podCount()) {
      Placeholder.apply(pod, settings);
    }
    return pod;
  }

  private int podCount() {
    return attempt.podCount(job.podCount());
  }

  private String podName(int index) {
    return kubeflowPods()
        .map(pods -> pods.podName(index, suffix(id()), attempt.suffixedNames()))
        .orElseGet(() -> prefix() + "-" + index + "-" + suffix(id()));
  }

  private Optional<KubeflowPods> kubeflowPods() {
    return Optional.ofNullable(job.kubeflow())
        .map(traits -> new KubeflowPods(owner.getNamespace(), job, traits));
  }

  private Map<String, Object> agentEnvironment(int index) {
    Map<String, Object> environment =
        new TreeMap<>(
            Map.of(
                AgentContract.JOB_UID, owner.getUid(),
                AgentContract.ATTEMPT, attempt.number(),
                AgentContract.POD_INDEX, index,
                AgentContract.PODS, podCount(),
                AgentContract.RANKS_PER_POD, job.roleOf(index).ranksPerPod(),
                AgentContract.SERVER, settings.serverAddress()));
    if (job.library() != Library.Image) {
      environment.put(RankEnvironment.LIBRARY, job.library());
    }
    if (job.lifecycle().survivesRanks()) {
      environment.put(Survival.VARIABLE, Survival.CONTINUE);
    }
    if (attempt.podSet() != null && job.lifecycle().restartsInPlace()) {
      environment.put(AgentContract.IN_PLACE, true);
    }
    if (job.lifecycle().minPods() != null) {
      environment.put(AgentContract.ELASTIC, true);
    }
    return environment;
  }

  private RdmaSpec rdma() {
    return job.rdmaOr(settings.rdmaDefaults());
  }

  /** What all the attempt's pods have, whichever attempt created them. */
  private Map<String, String> attemptLabels() {
    return Map.of(
        PodLabels.JOB_UID,
        owner.getUid(),
        attempt.podSet() == null ? PodLabels.ATTEMPT : PodLabels.FIRST_ATTEMPT,
        Integer.toString(attempt.firstAttempt()));
  }

  private ObjectMeta metadata(String name) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(owner.getNamespace())
        .addToLabels(attemptLabels())
        .addToLabels(PodLabels.ATTEMPT, Integer.toString(attempt.number()))
        .addToLabels(PodLabels.JOB, job.name())
        .withOwnerReferences(ownedBy(owner, job))
        .build();
  }

  /** The reference by which an object goes when its job is deleted. */
  public static OwnerReference ownedBy(ObjectMeta owner, JobDescription job) {
    return new OwnerReferenceBuilder()
        .withApiVersion(job.rules().apiVersion())
        .withKind(MpiJob.KIND)
        .withName(owner.getName())
        .withUid(owner.getUid())
        .withController(true)
        .withBlockOwnerDeletion(true)
        .build();
  }

  private String prefix() {
    return job.name()
        .substring(0, Math.min(job.name().length(), MAX_PREFIX_LENGTH))
        .replace('.', '-');
  }

  /** Seven characters that differ between attempts, and between jobs that share a prefix. */
  private static String suffix(AttemptId id) {
    long hash = UUID.nameUUIDFromBytes(id.toString().getBytes(UTF_8)).getLeastSignificantBits();
    String digits = Long.toUnsignedString(hash, Character.MAX_RADIX);
    return digits.substring(digits.length() - 7);
  }
}

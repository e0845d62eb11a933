package dev.rankwire.cli.files;

import dev.rankwire.agent.files.Archive;
import dev.rankwire.agent.files.FilesMain;
import dev.rankwire.agent.files.StoreKey;
import dev.rankwire.agent.files.TransferException;
import dev.rankwire.cli.cluster.JobView;
import dev.rankwire.cli.cluster.Jobs;
import dev.rankwire.cli.cluster.Selection;
import dev.rankwire.cli.cluster.SelectionWatch;
import dev.rankwire.cli.text.Words;
import dev.rankwire.crds.DistributionStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.pmi.protocol.AgentContract;
import dev.rankwire.pmi.server.SelfSignedCertificate;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetCondition;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Makes the pods that keep a job's files on the cluster, and fills them. */
public final class FileStore {
  private static final Duration OPERATOR_TIMEOUT = Duration.ofMinutes(1);

  /** Enough for an autoscaler to add a node, and for that to pull the image. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(10);

  private static final Duration USUAL_START = Duration.ofSeconds(5);

  private final Jobs jobs;
  private final StoreObjects objects;
  private final Set<String> said = new HashSet<>();

  /** {@code secret} exists already, and holds a {@link #newKey}. */
  public FileStore(Jobs jobs, HasMetadata secret) {
    this.jobs = jobs;
    objects = new StoreObjects(secret);
  }

  public static String newKey() throws IOException {
    try {
      KeyPair keys = KeyPairGenerator.getInstance(StoreKey.ALGORITHM).generateKeyPair();
      return StoreKey.encode(keys.getPrivate(), SelfSignedCertificate.of(keys));
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot create a key for the job's files", e);
    }
  }

  /** {@code job} is one that the store is for, and has not started. Returns the upload's time. */
  public Duration fill(Archive archive, MpiJob job) throws IOException, InterruptedException {
    jobs.client().resource(objects.service()).create();
    JobView view = JobView.of(job, List.of());
    jobs.client()
        .resource(objects.replicaSet(distributionOf(job), archive.size(), view.mainContainer()))
        .create();
    List<String> command = FilesMain.Task.RECEIVE.command(AgentContract.IMAGE_HOME, archive.size());
    awaitPod();
    Instant start = Instant.now();
    new Upload(archive)
        .sendTo(() -> new PodTask(jobs, awaitPod(), StoreObjects.CONTAINER, command));
    return Duration.between(start, Instant.now());
  }

  /** Adds a second pod, which copies the first, so that the files outlive the loss of a node. */
  public void replicate() {
    jobs.client()
        .resources(ReplicaSet.class)
        .withName(objects.name())
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"replicas\": 2}}");
  }

  private DistributionStatus distributionOf(MpiJob job)
      throws TransferException, InterruptedException {
    Instant deadline = Instant.now().plus(OPERATOR_TIMEOUT);
    try (SelectionWatch watch = new SelectionWatch(jobs, new Selection(List.of(job), ""))) {
      JobView view = watch.now().getFirst().view();
      while (!view.isObserved()) {
        if (Instant.now().isAfter(deadline)) {
          throw new TransferException(view.message() + ". " + JobView.OPERATOR_ADVICE);
        }
        watch.awaitChange();
        view = watch.now().getFirst().view();
      }
      DistributionStatus distribution = view.status().distribution();
      if (view.hasFinished()) {
        throw new TransferException(view.message());
      } else if (distribution == null) {
        throw new TransferException(
            "the cluster's Rankwire is older than this command. Ask for an upgrade of its chart.");
      }
      return distribution;
    }
  }

  /** Returns the name of a pod that runs. */
  private String awaitPod() throws IOException, InterruptedException {
    Instant start = Instant.now();
    try {
      while (true) {
        List<Pod> pods =
            jobs.client().pods().withLabel(StoreObjects.LABEL, objects.name()).list().getItems();
        for (Pod pod : pods) {
          if ("Failed".equals(pod.getStatus().getPhase()) && pod.getStatus().getMessage() != null) {
            throw new TransferException(
                "the pod %s has failed: %s"
                    .formatted(pod.getMetadata().getName(), pod.getStatus().getMessage()));
          }
        }
        for (Pod pod : pods) {
          if (!pod.isMarkedForDeletion()
              && statesOf(pod).anyMatch(state -> state.getRunning() != null)) {
            return pod.getMetadata().getName();
          }
        }
        if (pods.isEmpty()) {
          requireNoRefusal();
        }
        pause(pods, Duration.between(start, Instant.now()));
      }
    } catch (KubernetesClientException e) {
      throw e.getCode() / 100 == 4
          ? new TransferException(jobs.explain(e))
          : new IOException(jobs.explain(e), e);
    }
  }

  private void requireNoRefusal() throws TransferException {
    ReplicaSet set = jobs.client().resources(ReplicaSet.class).withName(objects.name()).get();
    if (set == null) {
      throw new TransferException("the job was deleted");
    }
    for (ReplicaSetCondition condition : set.getStatus().getConditions()) {
      if ("ReplicaFailure".equals(condition.getType())) {
        throw new TransferException(
            "the cluster refuses a pod for them: " + condition.getMessage());
      }
    }
  }

  private void pause(List<Pod> pods, Duration waited)
      throws TransferException, InterruptedException {
    if (waited.compareTo(USUAL_START) < 0) {
      Thread.sleep(100);
      return;
    }
    String obstacle =
        pods.stream().flatMap(FileStore::obstaclesOf).findFirst().orElse("it is starting");
    if (waited.compareTo(START_TIMEOUT) > 0) {
      throw new TransferException(
          "no pod for them has started in " + Words.duration(START_TIMEOUT) + ": " + obstacle);
    } else if (said.add(obstacle)) {
      Words.remark("waiting for the pod that will keep the files: " + obstacle);
    }
    Thread.sleep(500);
  }

  private static Stream<String> obstaclesOf(Pod pod) {
    return Stream.concat(
            pod.getStatus().getConditions().stream()
                .filter(condition -> "PodScheduled".equals(condition.getType()))
                .map(PodCondition::getMessage),
            statesOf(pod)
                .filter(state -> state.getWaiting() != null)
                .map(state -> state.getWaiting().getMessage()))
        .filter(Objects::nonNull);
  }

  private static Stream<ContainerState> statesOf(Pod pod) {
    return pod.getStatus().getContainerStatuses().stream()
        .filter(status -> StoreObjects.CONTAINER.equals(status.getName()))
        .flatMap(status -> Stream.ofNullable(status.getState()));
  }
}

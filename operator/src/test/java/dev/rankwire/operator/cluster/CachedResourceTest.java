package dev.rankwire.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.operator.Jobs;
import dev.rankwire.operator.KubeflowJobs;
import dev.rankwire.operator.pod.PodReading;
import dev.rankwire.pmi.protocol.JobShape;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is left of pods and jobs once the client has parsed them. */
class CachedResourceTest {
  private static final KubernetesSerialization LEAN = LeanSerialization.create();

  private static <T> T watched(Object object, Class<T> type) {
    String event = Jobs.YAML.asJson(Map.of("type", "MODIFIED", "object", object));
    return type.cast(LEAN.unmarshal(event, WatchEvent.class).getObject());
  }

  private static Pod pod() {
    return Jobs.YAML.unmarshal(
        """
        metadata: {name: p, namespace: team, labels: {rankwire.dev/job: heat, rankwire.dev/index: '3'}}
        spec: {nodeName: n1, containers: [{name: main}]}
        status:
          phase: Failed
          containerStatuses: [{name: main, state: {terminated: {exitCode: 3, message: oops}}}]
        """,
        Pod.class);
  }

  private static MpiJob runningJob() {
    MpiJob job = Jobs.resource("heat", "pods: 3, ranksPerPod: 2");
    AttemptStatus attempt =
        Jobs.YAML.unmarshal("{\"number\": 1, \"stage\": \"Creating\"}", AttemptStatus.class);
    job.setStatus(Jobs.YAML.convertValue(Map.of("attempt", attempt), MpiJobStatus.class));
    return job;
  }

  /** Gives the object a large annotation, which nothing else refers to. */
  private static WeakReference<String> fatten(HasMetadata object) {
    String bulk = "x".repeat(200_000);
    object.getMetadata().getAnnotations().put("bulk", bulk);
    return new WeakReference<>(bulk);
  }

  @Test
  void aWatchedPodIsItsReading() {
    CachedPod cached = watched(pod(), CachedPod.class);

    assertThat(cached.facts()).isEqualTo(PodReading.of(pod()));
    assertThat(cached.jobName()).isEqualTo("heat");
    assertThat(cached.node()).contains("n1");
    assertThat(cached.isLarge()).isFalse();
  }

  @Test
  void aSmallJobComesBackWhole() {
    CachedJob cached = watched(runningJob(), CachedJob.Native.class);

    assertThat(cached.resource(MpiJob.class).map(Jobs.YAML::asJson))
        .contains(Jobs.YAML.asJson(runningJob()));
    assertThat(watched(KubeflowJobs.job(""), CachedJob.Kubeflow.class).isServed()).isTrue();
  }

  @Test
  void aLargePodOrJobIsNotKept() {
    Pod pod = pod();
    MpiJob job = runningJob();
    List<WeakReference<String>> bulk = List.of(fatten(pod), fatten(job));
    CachedPod cachedPod = new CachedPod(pod);
    CachedJob cachedJob = new CachedJob.Native(job);
    pod = null;
    job = null;
    System.gc();

    assertThat(bulk).allMatch(reference -> reference.refersTo(null));
    assertThat(cachedPod.isLarge()).isTrue();
    assertThat(cachedJob.resource(MpiJob.class)).isEmpty();
    assertThat(cachedJob.shape()).contains(new JobShape(3, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1 Pod", "rankwire.dev/v1 MPIJob", "kubeflow.org/v2beta1 MPIJob"})
  void aBookmarkHasNothingButItsVersion(String type) {
    String[] words = type.split(" ", -1);
    Object bookmark =
        Map.of(
            "apiVersion", words[0], "kind", words[1], "metadata", Map.of("resourceVersion", "7"));

    assertThat(watched(bookmark, CachedResource.class).getMetadata().getResourceVersion())
        .isEqualTo("7");
  }

  @Test
  void aPodThatCannotBeReadFailsItsJobsDecisionAndNotTheWatch() {
    Pod pod = pod();
    pod.getMetadata().setDeletionTimestamp("soon");
    CachedPod cached = watched(pod, CachedPod.class);

    assertThatThrownBy(cached::facts).hasMessageStartingWith("cannot read pod p");
  }
}

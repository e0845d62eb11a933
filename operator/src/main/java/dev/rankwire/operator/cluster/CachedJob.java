package dev.rankwire.operator.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.rankwire.crds.AttemptStatus;
import dev.rankwire.crds.MpiJob;
import dev.rankwire.crds.MpiJobStatus;
import dev.rankwire.crds.job.JobDescription;
import dev.rankwire.crds.kubeflow.KubeflowJob;
import dev.rankwire.operator.kind.Job;
import dev.rankwire.operator.kind.NativeJob;
import dev.rankwire.operator.kind.ServedKubeflowJob;
import dev.rankwire.pmi.protocol.JobShape;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import java.lang.ref.SoftReference;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the PMI server, the metrics and other jobs' decisions need to know of a job. Its own
 * decisions get the whole resource, from {@link ClusterCache#whole}.
 */
@SuppressWarnings("serial")
public abstract sealed class CachedJob extends CachedResource {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final KubernetesSerialization JSON = new KubernetesSerialization();

  private final boolean served;
  private final @Nullable MpiJobStatus status;
  private final @Nullable JobShape shape;

  /** Null for a large job. It only saves a request, so it gives way when memory is short. */
  private final @Nullable SoftReference<String> json;

  /** An MPIJob of {@code rankwire.dev}. */
  @Group(MpiJob.GROUP)
  @Version("v1")
  @Kind(MpiJob.KIND)
  @JsonDeserialize
  public static final class Native extends CachedJob {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Native(MpiJob resource) {
      super(resource, Optional.of(new NativeJob(resource)));
    }
  }

  /** An MPIJob of {@code kubeflow.org}. */
  @Group(KubeflowJob.GROUP)
  @Version(KubeflowJob.VERSION)
  @Kind(MpiJob.KIND)
  @JsonDeserialize
  public static final class Kubeflow extends CachedJob {
    private final boolean stranded;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Kubeflow(KubeflowJob resource) {
      // The gang scheduler bears on nothing that is kept here.
      super(resource, ServedKubeflowJob.of(resource, null));
      stranded = ServedKubeflowJob.isStranded(resource);
    }

    /** See {@link ServedKubeflowJob#isStranded}. */
    public boolean isStranded() {
      return stranded;
    }
  }

  private CachedJob(HasMetadata resource, Optional<Job> job) {
    super(resource.getMetadata());
    served = job.isPresent();
    status = job.map(Job::status).orElse(null);
    shape = job.filter(it -> it.attempt() != null).flatMap(CachedJob::shapeOf).orElse(null);
    // kubectl's second copy of the spec.
    resource.getMetadata().getAnnotations().remove(LAST_APPLIED);
    String text = JSON.asJson(resource);
    json = text.length() > LARGE ? null : new SoftReference<>(text);
  }

  /** Whatever is wrong with one job, its own reconciliation says so, and the watch goes on. */
  private static Optional<JobShape> shapeOf(Job job) {
    try {
      JobDescription described = job.describe();
      return Optional.of(
          new JobShape(
              requireNonNull(job.attempt()).podCount(described.podCount()),
              described.roles().getLast().ranksPerPod()));
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  /** False for a job that is another controller's. */
  public boolean isServed() {
    return served;
  }

  /** What the operator last decided, or null if nothing yet. */
  public @Nullable MpiJobStatus status() {
    return status;
  }

  /** The latest attempt, if there has been one. */
  @Nullable AttemptStatus attempt() {
    return status == null ? null : status.attempt();
  }

  /** Empty before the first attempt, and for a job that an edit has made invalid. */
  Optional<JobShape> shape() {
    return Optional.ofNullable(shape);
  }

  boolean isLarge() {
    return json == null;
  }

  /** A copy of the whole resource, if one is kept. */
  <R> Optional<R> resource(Class<R> type) {
    return Optional.ofNullable(json)
        .map(SoftReference::get)
        .map(text -> JSON.unmarshal(text, type));
  }
}
